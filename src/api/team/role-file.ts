import { setRoleValue, writeRole } from "../../core/protocol/settings/edit-settings.ts";
import { frontMatter } from "../../core/protocol/text/front-matter.ts";
import { cleanFile } from "../../core/protocol/text/plain-text.ts";

export type RoleFields = Record<string, unknown>;

/** A `role.md` made from `base`, with these settings and, if one is given, this text in place of its own. */
export function roleFile(base: string, settings: RoleFields, text?: string): string {
  const given = Object.entries(settings).filter(([, value]) => value !== undefined);
  const clean = cleanFile(base);
  const parts = frontMatter(clean);
  if (parts.kind !== "closed") return writeRole(Object.fromEntries(given), text?.trim() || clean);
  const file = text?.trim() ? `---\n${parts.header.join("\n")}\n---\n\n${text.trim()}\n` : clean;
  // The folder names the agent, so a name from elsewhere would only mislead.
  return given.reduce((all, [key, value]) => setRoleValue(all, key, value), setRoleValue(file, "name", undefined));
}
