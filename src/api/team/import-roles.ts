import { statSync } from "node:fs";
import { basename, dirname, extname, join, resolve } from "node:path";
import * as z from "zod/mini";
import { EXIT, Failure } from "../../core/protocol/failure.ts";
import { readName } from "../../core/protocol/names.ts";
import { readSettings } from "../../core/protocol/settings/read-settings.ts";
import { roleSchema } from "../../core/protocol/settings/role.ts";
import { frontMatter } from "../../core/protocol/text/front-matter.ts";
import { cleanFile } from "../../core/protocol/text/plain-text.ts";
import { roleIn } from "../../store/catalogue.ts";
import { listFolder, readText } from "../../system/files/files.ts";
import type { Recruit } from "./agents.ts";
import { type RoleFields, roleFile } from "./role-file.ts";

const tools = z.optional(z.array(z.string()));

/** With the keys of Claude Code's agent files that say whether an agent edits. */
const foreignSchema = z.extend(roleSchema, { tools, disallowedTools: tools, permissionMode: z.optional(z.string()) });

/** The agents in a Markdown role file, or in a folder of them. */
export function recruitsFrom(path: string, settings: RoleFields, name?: string): Recruit[] {
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found) throw new Failure(`${path} is not there. Name a Markdown role file, or a folder of them.`);
  const files = found.isDirectory() ? roleFilesIn(path) : [path];
  if (files.length === 0) throw new Failure(`${path} has no role files: neither NAME.md nor NAME/role.md.`);
  if (name && files.length > 1)
    throw new Failure(`${path} has ${files.length} roles, which name themselves. Leave out the name.`, EXIT.usage);
  return files.map((file) => recruitFrom(file, settings, name));
}

function roleFilesIn(folder: string): string[] {
  const isFile = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
  if (isFile(join(folder, "role.md"))) return [join(folder, "role.md")];
  return listFolder(folder)
    .map(({ name }) => name)
    .filter((name) => !/^[._]|^(readme|claude|agents|license)\.md$/i.test(name))
    .sort()
    .map((name) => (/\.md$/i.test(name) ? join(folder, name) : join(folder, name, "role.md")))
    .filter((path) => statSync(dirname(path)).isDirectory() && isFile(path));
}

function recruitFrom(place: string, settings: RoleFields, given?: string): Recruit {
  const text = readText(place) ?? "";
  const stem = basename(place) === "role.md" ? basename(dirname(resolve(place))) : basename(place, extname(place));
  const role = roleIn({ name: stem, place, text });
  if (!role.text && !role.description && !role.command) throw new Failure(`${place} is empty. Write the role in it.`);
  const parts = frontMatter(cleanFile(text));
  const { header, line } = parts.kind === "closed" ? parts : { header: [], line: 1 };
  const foreign = readSettings(header.join("\n"), foreignSchema, place, { firstLine: line, ignoreUnknown: true });

  const edits = (tool: string): boolean => /^(Edit|Write|MultiEdit|\*)(\(|$)/i.test(tool);
  const readOnly =
    foreign.permissionMode === "plan" || foreign.disallowedTools?.some(edits) || foreign.tools?.some(edits) === false;
  const permissions = settings.permissions ?? (readOnly && !role.permissions ? "read-only" : undefined);
  const name = readName(given ?? (foreign.name || stem).replaceAll(/\s+/g, "-"));
  // A lead for the whole folder is for those that have none.
  const reports_to =
    role.reports_to && !given ? undefined : settings.reports_to === name ? undefined : settings.reports_to;
  return { name, file: roleFile(text, { ...settings, permissions, reports_to }) };
}
