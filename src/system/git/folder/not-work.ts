import { readlinkSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { digest } from "../../files/digest.ts";
import { replaceFile } from "../../files/files.ts";
import { isInside, realPath } from "../../files/folders.ts";
import { linkStats, readIn } from "../../files/untrusted.ts";
import type { WorktreeRecord } from "../places.ts";
import type { Repo } from "../repo.ts";

const INSTALLED = ["node_modules", ".venv", "__pycache__", "*.egg-info"];
const PERSONAL = ["CLAUDE.local.md", "**/.claude/settings.local.json"];

/**
 * The patterns that are ignored whether or not the project says so. `listing` names the tracked files: a project that
 * commits such a folder may get more of them.
 */
export function alwaysIgnored(listing: string): string[] {
  const isTracked = (name: string): boolean => listing.includes(`${name.replace("*", "")}/`);
  return [...INSTALLED.filter((name) => !isTracked(name)), ...PERSONAL];
}

/** Writes those patterns for a worktree. The project's own `!` patterns and `git add -f` still win. */
export function writeIgnoreFile(top: string, listing: string): void {
  replaceFile(`${top}.ignore`, alwaysIgnored(listing).join("\n"));
}

/** On Linux the sandbox protects these names by mounting over them, which leaves an empty file if it is killed. */
export const SANDBOX_PLACEHOLDERS =
  `.bashrc .bash_profile .zshrc .zprofile .profile .gitconfig .gitmodules .ripgreprc .mcp.json
  .vscode .idea .claude`.split(/\s+/);

export const isBelow = (file: string, path: string): boolean =>
  file === path || file.startsWith(path.endsWith("/") ? path : `${path}/`);

/** A digest of a file's content, or a marker if it is missing. */
export const contentOf = (top: string, file: string): string => digest(readIn(top, file) ?? "\0");

/** The paths of a worktree that never reach a commit, whatever is done to them. */
export const neverCommitted = (repo: Repo, { copied }: WorktreeRecord): string[] => [...repo.leftOut, ...copied];

/** Whether a file that differs from the worktree's commit is someone's work, and not something that a tool left. */
export function isWork(repo: Repo, top: string, record: WorktreeRecord, file: string, isNew: boolean): boolean {
  const { setUpFiles = [], setUpAt = 0, placed = {} } = record;
  if (neverCommitted(repo, record).some((path) => isBelow(file, path))) return false;
  if (Object.hasOwn(placed, file) && placed[file] === contentOf(top, file)) return false;
  const stats = isNew && linkStats(join(top, file));
  if (!stats) return true;
  if (stats.ctimeMs <= setUpAt && setUpFiles.some((path) => isBelow(file, path))) return false;
  if (stats.isSymbolicLink()) return !linksToThisMachine(repo, top, file);
  return !(stats.isFile() && stats.size === 0 && isPlaceholder(file));
}

const isPlaceholder = (file: string): boolean =>
  SANDBOX_PLACEHOLDERS.includes(basename(file)) || basename(dirname(file)) === ".claude";

/** A symlink into the user's checkout or another worktree only borrows dependencies, and would be broken elsewhere. */
function linksToThisMachine(repo: Repo, top: string, file: string): boolean {
  const target = resolve(top, dirname(file), readlinkSync(join(top, file)));
  return !isInside(top, target) && [repo.top, dirname(top)].some((folder) => isInside(folder, realPath(target)));
}

/** An ignore pattern that matches exactly this path from the top. */
export const patternFor = (path: string): string => `/${path.replaceAll(/[*?[\\ ]/g, "\\$&")}`;
