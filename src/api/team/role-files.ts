import { realpathSync, statSync } from "node:fs";
import { basename, dirname, extname, join, resolve } from "node:path";
import { ifPossible, listFolder } from "../../system/files/files.ts";

const NEVER_SEARCHED = [".git", "node_modules"];

/** The Markdown files below a folder, in order. A folder with a `role.md` is one agent, and gives only that. */
export function markdownBelow(folder: string, seen = new Set<string>()): string[] {
  // A link may lead back up.
  if (seen.has(realpathSync(folder))) return [];
  seen.add(realpathSync(folder));
  const names = listFolder(folder).map(({ name }) => name);
  if (names.includes("role.md")) return [join(folder, "role.md")];
  return names.sort().flatMap((name) => {
    const path = join(folder, name);
    const found = NEVER_SEARCHED.includes(name) ? undefined : ifPossible(() => statSync(path));
    if (found?.isDirectory()) return markdownBelow(path, seen);
    return found?.isFile() && /\.md$/i.test(name) ? [path] : [];
  });
}

/** The name that a file's place gives to its role. */
export const stemOf = (path: string): string =>
  basename(path) === "role.md" ? basename(dirname(resolve(path))) : basename(path, extname(path));

/** Whether a name is that of a hidden file, a template, or a document such as a README. */
export const isNoRoleName = (stem: string): boolean =>
  /^[._]|^(readme|claude|agents|gemini|license|contributing|changelog|code_of_conduct)(\.|$)/i.test(stem);
