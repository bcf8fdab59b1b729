import { existsSync, realpathSync } from "node:fs";
import { relative, resolve } from "node:path";
import type { Convention } from "../../core/protocol/commit-message.ts";
import { firstFew } from "../../core/protocol/text/first-few.ts";
import { isInside } from "../files/folders.ts";
import { excluding, fromProject } from "./paths.ts";
import { GitFailed, git, gitFailure, items, NotInstalled, tryGit } from "./run.ts";

export interface Repo {
  /** The top of the user's checkout. */
  top: string;
  project: string;
  workspace: string;
  /** The project from `top`; empty when they are the same. */
  prefix: string;
  /** The checkout's own git folder, and the one that all worktrees share. */
  gitDir: string;
  commonDir: string;
  /** Paths from `top` that are never counted as work. */
  leftOut: string[];
  /** The tree that `snapshot` last wrote, and the index file that it was made from. */
  lastSnapshot?: { index: string; tree: string; at: number };
  /** The cache for `commitConvention`. */
  convention?: Promise<Convention>;
  /** The cache for `identity`. */
  user?: Promise<{ name: string; email: string }>;
  /** The signing key was found locked, so a night's run does not ask again for each task. */
  keyIsLocked?: boolean;
}

export interface Status {
  /** Undefined before the first commit. */
  head?: string;
  /** Undefined when detached. */
  branch?: string;
  /** Staged, unstaged and untracked files, from the top. */
  files: string[];
  /** Those of them with an unresolved conflict. */
  unmerged: string[];
}

/** Undefined when git is not installed, or the project is in no repository or in one that ignores it. */
export async function findRepo(projectFolder: string, workspaceFolder: string): Promise<Repo | undefined> {
  const project = realpathSync(projectFolder);
  const args = ["rev-parse", "--show-toplevel", "--absolute-git-dir", "--git-common-dir"];
  const found = await tryGit(project, args).catch((error) => {
    if (error instanceof NotInstalled) return undefined;
    throw error;
  });
  if (!found || found.stderr.includes("not a git repository")) return undefined;
  if (found.code !== 0) throw gitFailure(project, args, found);
  const [top = "", gitDir = "", common = ""] = found.stdout.split("\n");
  const prefix = relative(top, project);
  if (prefix && (await tryGit(top, ["check-ignore", "-q", `./${prefix}`])).code === 0) return undefined;

  const named = resolve(project, relative(projectFolder, resolve(projectFolder, workspaceFolder)));
  const workspace = existsSync(named) ? realpathSync(named) : named;
  const leftOut = [...new Set([named, workspace])]
    .filter((path) => isInside(top, path) && !isInside(path, project))
    .map((path) => relative(top, path));
  return { top, project, workspace, prefix, gitDir, commonDir: resolve(project, common), leftOut };
}

/** Uncommitted files of the whole checkout, since a worktree would lack them all. Named from the project. */
export async function dirtyFiles(repo: Repo, except: string[] = []): Promise<string[]> {
  return fromProject(repo, (await status(repo.top, [...repo.leftOut, ...except])).files);
}

/** The commit that `ref` names. */
export async function resolveRef(repo: Repo, ref: string): Promise<string | undefined> {
  const ran = await tryGit(repo.top, ["rev-parse", "-q", "--verify", "--end-of-options", `${ref}^{commit}`]);
  return ran.code === 0 ? ran.stdout.trim() : undefined;
}

/** The commits that several refs name, from one process. */
export async function resolveRefs(repo: Repo, refs: string[]): Promise<(string | undefined)[]> {
  const input = refs.map((ref) => `${ref}^{commit}\n`).join("");
  const lines = await git(repo.top, ["cat-file", "--batch-check=%(objectname)"], { input });
  return lines.split("\n").map((line) => (line.includes(" ") ? undefined : line));
}

export async function isAncestor(repo: Repo, commit: string, of: string): Promise<boolean> {
  return (await tryGit(repo.top, ["merge-base", "--is-ancestor", commit, of])).code === 0;
}

/** The full names of the refs that match, less `refs/heads/`. */
export async function listBranches(repo: Repo, ...filters: string[]): Promise<string[]> {
  const names = await git(repo.top, ["for-each-ref", "--format=%(refname:lstrip=2)", ...filters]);
  return names.split("\n").filter(Boolean);
}

export async function status(top: string, leftOut: string[]): Promise<Status> {
  const flags = ["--porcelain=v2", "--branch", "--no-ahead-behind", "-z", "-uall", "--no-renames"];
  const lines = items(await git(top, ["status", ...flags, "--ignore-submodules=dirty", "--", ...excluding(leftOut)]));
  const header = (name: string, none: string) => {
    const value = lines.find((line) => line.startsWith(`# branch.${name} `))?.split(" ")[2];
    return value === none ? undefined : value;
  };
  const files = lines.flatMap((line) => /^(?:1(?: \S+){7}|u(?: \S+){9}|\?) (.*)$/s.exec(line)?.[1] ?? []);
  const unmerged = lines.flatMap((line) => /^u(?: \S+){9} (.*)$/s.exec(line)?.[1] ?? []);
  const [head, branch] = [header("oid", "(initial)"), header("head", "(detached)")];
  return { head, branch, files: [...new Set(files)].sort(), unmerged };
}

export const conflictsFirst = (repo: Repo, outcome: string, unmerged: string[]): GitFailed =>
  new GitFailed(
    `${outcome}: you have unresolved conflicts in ${firstFew(fromProject(repo, unmerged), 20, String).join(", ")}. Resolve them, mark that with git add, and try again.`,
  );
