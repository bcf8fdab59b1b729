import { Failure } from "../failure.ts";
import { meansNone, readName } from "../names.ts";
import { frontMatter } from "../text/front-matter.ts";
import { cleanFile } from "../text/plain-text.ts";
import { readUse } from "../values.ts";
import { ABILITIES } from "./abilities.ts";
import { checkAlternatives } from "./check-alternatives.ts";
import { readSettings } from "./read-settings.ts";
import { type Role, roleSchema } from "./role.ts";

const SETTING = `(?:${Object.keys(roleSchema.shape).join("|")}):`;
/**
 * Matches front matter that is below a title or a code fence, or lacks its opening `---`. It would be silently read as
 * prose.
 */
const MISPLACED = new RegExp(String.raw`^(?:(?:.+\n+){1,2}---\s*\n)?${SETTING}.*\n(?:.+\n)*---`);

/** Reads the `role.md` in `agents/<folder>`. Throws a `Failure` that names the line. */
export function readRole(text: string, folder: string): Role {
  const place = `agents/${folder}/role.md`;
  const clean = cleanFile(text);
  if (clean.includes("\0")) throw new Failure(`${place}: it is not UTF-8 text. Save it as UTF-8.`);
  const parts = frontMatter(clean);
  if (parts.kind === "open") throw new Failure(`${place}:1: the front matter is not closed. End it with a --- line.`);
  if (parts.kind === "none" && MISPLACED.test(clean.trimStart().slice(0, 2000))) {
    throw new Failure(`${place}:1: the front matter must come first, between two --- lines.`);
  }
  const { header, line, body } = parts.kind === "closed" ? parts : { header: [], line: 1, body: clean };
  const settings = readSettings(header.join("\n"), roleSchema, place, {
    firstLine: line,
    // Agent files written for other tools have keys of their own.
    ignoreUnknown: true,
    finish({ reports_to, model, ...role }, refuse) {
      if (ABILITIES[role.provider].needsCommand && !role.command?.trim()) {
        refuse(["provider"], `provider "${role.provider}" needs a shell line to run. Add "command: <line>".`);
      }
      checkAlternatives(role, refuse);
      return {
        ...role,
        description: role.description.trim(),
        uses: role.uses.map(readUse),
        // Claude Code's agent files say "inherit" for the default model.
        ...(model && model !== "inherit" && { model }),
        ...(reports_to && !meansNone(reports_to) && { reports_to: readName(reports_to) }),
      };
    },
  });
  return { ...settings, name: readName(folder), text: body.trim() };
}
