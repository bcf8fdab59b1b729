import { setRoleValue, writeRole } from "../protocol/edit-settings.ts";
import { Failure } from "../protocol/failure.ts";
import { frontMatter } from "../protocol/front-matter.ts";
import { cleanFile } from "../protocol/plain-text.ts";
import { readRole } from "../protocol/read-role.ts";
import type { Role } from "../protocol/role.ts";
import type { Entry } from "./catalogue.ts";

export type Settings = Record<string, unknown>;

/** A role file from anywhere, with its faults named by its own path. */
export function roleIn({ name, place, text }: Entry): Role {
  try {
    return readRole(text, name);
  } catch (error) {
    throw error instanceof Failure ? new Failure(error.message.replace(`agents/${name}/role.md`, () => place)) : error;
  }
}

/** A `role.md` made from `base`, with these settings and, if one is given, this text in place of its own. */
export function roleFile(base: string, settings: Settings, text?: string): string {
  const given = Object.entries(settings).filter(([, value]) => value !== undefined);
  const clean = cleanFile(base);
  const parts = frontMatter(clean);
  if (parts.kind !== "closed") return writeRole(Object.fromEntries(given), text?.trim() || clean);
  const file = text?.trim() ? `---\n${parts.header.join("\n")}\n---\n\n${text.trim()}\n` : clean;
  // The folder names the agent, so a name from elsewhere would only mislead.
  return given.reduce((all, [key, value]) => setRoleValue(all, key, value), setRoleValue(file, "name", undefined));
}
