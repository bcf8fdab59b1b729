import { copyFileSync, readdirSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { listFolder, readText } from "../../files/files.ts";
import { linkStats, makeFolderIn, readIn, statsIn, vacateIn } from "../../files/untrusted.ts";
import { gitConfig } from "../config.ts";
import type { Folder } from "./folder-git.ts";

/** What a folder's own repository shows to whoever runs git there. */
export interface View {
  commit: string;
  /** Detached without one. */
  branch?: string;
  /** The user's branches and tags, by their full names. */
  refs: Map<string, { commit: string }>;
  /** Ignore patterns beyond the user's. */
  ignored?: string[];
  /** Commits that are being merged in. */
  merging?: string[];
  settings?: Record<string, string>;
}

/**
 * The git settings to copy: file handling and identity. Remotes and credentials are left out, so nothing can be pushed.
 */
const SHARED_SETTINGS =
  /^(core\.(filemode|ignorecase|precomposeunicode|symlinks|autocrlf|eol|sparsecheckout(cone)?|excludesfile|attributesfile)|filter\..+\.(clean|smudge|process)|user\.(name|email)|extensions\.objectformat|submodule\..+\.active)$/;

/** The agent's own commits, stash and branches last as long as the folder does. */
const KEPT = ["objects", "refs", "logs", "lfs", "modules"];

/**
 * Makes `.git` in a folder a repository of its own, which borrows the user's objects and has copies of their refs.
 * The bot only ever writes it, as plain files. Returns the stamp of its index.
 */
export async function writePrivateRepository(folder: Folder, view: View): Promise<string | undefined> {
  const { source, top, index } = folder;
  const { commit, branch, merging = [], ignored = [] } = view;
  const config = await gitConfig(source);
  const gitDir = makeFolderIn(top, ".git");
  const write = (path: string, lines: string[]): void =>
    writeFileSync(vacateIn(gitDir, path), lines.map((line) => `${line}\n`).join(""));

  const refs = new Map(view.refs);
  if (branch) refs.set(`refs/heads/${branch}`, { commit });
  for (const ref of ownBranches(top)) if (isSuperseded(top, ref) || refs.has(ref)) vacateIn(gitDir, ref);
  for (const name of readdirSync(gitDir)) if (!KEPT.includes(name)) rmSync(join(gitDir, name), { recursive: true });
  for (const path of ["hooks", "refs/heads", "refs/tags"]) makeFolderIn(gitDir, path);

  write("objects/info/alternates", [join(source.commonDir, "objects")]);
  write(
    "packed-refs",
    [...refs].map(([name, { commit }]) => `${commit} ${name}`),
  );
  write("config", configLines(config, view.settings));
  write("info/exclude", [...ignored, readText(join(source.commonDir, "info/exclude")) ?? ""]);
  for (const [from, path] of [
    [source.commonDir, "shallow"],
    [source.commonDir, "info/attributes"],
    [source.gitDir, "info/sparse-checkout"],
  ] as const) {
    const text = readText(join(from, path));
    if (text) write(path, [text.trimEnd()]);
  }
  if (merging.length > 0) write("MERGE_HEAD", merging);
  copyFileSync(index, join(gitDir, "index"));
  // Git compares an index's own time with its files' to catch edits made within the same tick.
  const { atime, mtime } = statSync(index);
  utimesSync(join(gitDir, "index"), atime, mtime);
  write("HEAD", [branch ? `ref: refs/heads/${branch}` : commit]);
  return indexStamp(top);
}

/** Changes whenever git stages something in the folder's own repository. */
export function indexStamp(top: string): string | undefined {
  const stats = statsIn(top, ".git/index");
  return stats?.isFile() ? `${stats.ino} ${stats.ctimeMs}` : undefined;
}

/** Whether the folder's own repository has a stash or a side branch, which no commit of the bot's holds. */
export const hasPrivateWork = (top: string): boolean =>
  !!statsIn(top, ".git/refs/stash") || ownBranches(top).some((ref) => !isSuperseded(top, ref));

/** Whether the bot has already saved this branch's files: it is a task's branch, or the one checked out. */
const isSuperseded = (top: string, ref: string): boolean =>
  ref.startsWith("refs/heads/rounds/") || `${readIn(top, ".git/HEAD")}`.trim() === `ref: ${ref}`;

/** The bot's refs are packed, so a loose one was written by whoever worked there. */
function ownBranches(top: string, ref = "refs/heads"): string[] {
  const path = join(top, ".git", ref);
  if (!statsIn(top, join(".git", ref))?.isDirectory()) return ref !== "refs/heads" && linkStats(path) ? [ref] : [];
  return listFolder(path).flatMap(({ name }) => ownBranches(top, `${ref}/${name}`));
}

function configLines(user: Map<string, string>, more: Record<string, string> = {}): string[] {
  const settings = {
    "core.repositoryformatversion": user.has("extensions.objectformat") ? "1" : "0",
    "user.name": "rounds",
    "user.email": "rounds@rounds.invalid",
    ...Object.fromEntries([...user].filter(([name]) => SHARED_SETTINGS.test(name))),
    "commit.gpgsign": "false",
    "tag.gpgsign": "false",
    "gc.auto": "0",
    "gc.packrefs": "false",
    "maintenance.auto": "false",
    ...more,
  };
  const quoted = (text: string): string => `"${text.replaceAll(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
  return Object.entries(settings).map(([name, value]) => {
    const [section, ...rest] = name.split(".");
    const key = rest.pop();
    return `[${section}${rest.length > 0 ? ` ${quoted(rest.join("."))}` : ""}]\n\t${key} = ${quoted(value)}`;
  });
}
