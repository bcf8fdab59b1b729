import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { heads, savedBranch } from "./branches.ts";
import { commitMessage, identity } from "./objects.ts";
import { excluding, fromProject, literal } from "./paths.ts";
import { intactWorktree, worktreeTop } from "./places.ts";
import { queued } from "./queue.ts";
import { type Repo, status } from "./repo.ts";
import { git, items, outputOf, tryGit } from "./run.ts";

export interface CommitOptions {
  message: string;
  author: string;
  hooks: boolean;
  /** How long the hooks may take. */
  timeoutMs?: number;
}

export type Commit =
  | { kind: "committed"; commit: string; files: string[] }
  | { kind: "unchanged" }
  | { kind: "hook-failed"; output: string }
  | { kind: "unresolved"; files: string[] }
  | { kind: "gone" };

/** The last line of a commit that no hook has seen. The next commit with hooks takes the place of such commits. */
const DRAFT = "Rounds-Draft:";

/** Commits all work in a worktree. It is on the branch afterwards even if a hook failed or markers remain. */
export async function commitWork(repo: Repo, path: string, options: CommitOptions): Promise<Commit> {
  const top = worktreeTop(path);
  return top ? queued(top, () => commitAll(repo, top, options)) : { kind: "gone" };
}

/** For a caller that already has its turn in the worktree's queue. */
export function saveWork(repo: Repo, top: string): Promise<Commit> {
  return commitAll(repo, top, { message: "Save unfinished work", author: basename(top), hooks: false });
}

/** The files that a commit with this message was saved with conflict markers in. */
export function unresolvedIn(message: string): string[] {
  const mark = draftMark(message);
  return mark?.startsWith("[") ? JSON.parse(mark) : [];
}

async function commitAll(repo: Repo, top: string, options: CommitOptions): Promise<Commit> {
  const record = intactWorktree(top);
  if (!record) return { kind: "gone" };
  const leftOut = [...repo.leftOut, ...record.copied];
  let now = await status(top, leftOut);
  if (record.branch && now.branch !== record.branch) {
    // The agent switched branches. The files as it left them are still its work on the task.
    await git(top, ["symbolic-ref", "HEAD", heads(record.branch)]);
    now = await status(top, leftOut);
  }
  const mergeHead = join(gitDirOf(top), "MERGE_HEAD");
  const merging = existsSync(mergeHead) ? readFileSync(mergeHead, "utf8").trim().split("\n") : [];
  const edited = now.files.length > 0 || merging.length > 0;
  if (!now.head || (!edited && !options.hooks)) return { kind: "unchanged" };

  const [drafts] = await Promise.all([draftsOn(top), edited && stage(top, leftOut)]);
  if (!edited && drafts.length === 0) return { kind: "unchanged" };
  const start = drafts.at(-1)?.[0] ?? now.head;
  const merged = [...merging, ...drafts.flatMap((parents) => parents.slice(1))];
  const unresolved = merged.length > 0 ? fromProject(repo, await withMarkers(top, [start, ...merged])) : [];
  const hooks = options.hooks && unresolved.length === 0;
  if (hooks && drafts.length > 0) {
    // Hooks look at what is staged, so the drafts go back to being staged, merges included.
    await git(top, ["update-ref", "-m", "rounds: redo drafts", "HEAD", start]);
    if (merged.length > 0) writeFileSync(mergeHead, `${merged.join("\n")}\n`);
  }
  const files = await staged(top, "HEAD");
  if (files.length === 0 && !existsSync(mergeHead)) {
    return unresolved.length > 0 ? { kind: "unresolved", files: unresolved } : { kind: "unchanged" };
  }

  const env = await identity(repo, options.author);
  const args = ["commit", "--quiet", "--allow-empty", "--cleanup=whitespace", "--file=-"];
  const input = commitMessage(options.message);
  const hooked = hooks ? await tryGit(top, args, { env, input, hooks, timeoutMs: options.timeoutMs }) : undefined;
  if (hooked?.code !== 0) {
    const mark = unresolved.length > 0 ? JSON.stringify(unresolved) : "hooks not run";
    await git(top, args, { env, input: `${input}\n${DRAFT} ${mark}\n` });
  }
  const commit = await git(top, ["rev-parse", "HEAD"]);
  if (!now.branch) await git(top, ["update-ref", heads(savedBranch(basename(top), commit)), commit]);
  if (unresolved.length > 0) return { kind: "unresolved", files: unresolved };
  if (hooked && hooked.code !== 0) return { kind: "hook-failed", output: outputOf(hooked) };
  return { kind: "committed", commit, files: fromProject(repo, files) };
}

async function stage(top: string, leftOut: string[]): Promise<void> {
  await git(top, ["add", "--all", "--", ...excluding(leftOut)]);
  // The agent may have staged them itself.
  if (leftOut.length > 0) await git(top, ["reset", "--quiet", "--", ...leftOut.map(literal)]);
}

/** The parents of each draft at the tip, newest first. What another branch has taken in is no longer a draft. */
async function draftsOn(top: string): Promise<string[][]> {
  const others = ["--not", "--exclude=rounds/task/*", "--branches=rounds/*"];
  const log = items(await git(top, ["log", "-z", "--first-parent", "--format=%P%n%B", "HEAD", ...others, "--"]));
  const end = log.findIndex((entry) => draftMark(entry) === undefined);
  return log.slice(0, end < 0 ? undefined : end).map((entry) => entry.slice(0, entry.indexOf("\n")).split(" "));
}

function draftMark(message: string): string | undefined {
  const last = message.trimEnd().split("\n").at(-1);
  return last?.startsWith(DRAFT) ? last.slice(DRAFT.length).trim() : undefined;
}

/** Markers count only if no side of the merge had them: a project may well hold some as examples. */
async function withMarkers(top: string, sides: string[]): Promise<string[]> {
  const [first = [], ...rest] = await Promise.all(sides.map((side) => staged(top, side, "-G^(<{7}|>{7}) ")));
  return first.filter((file) => rest.every((files) => files.includes(file)));
}

async function staged(top: string, since: string, ...filters: string[]): Promise<string[]> {
  return items(await git(top, ["diff-index", "--cached", "--name-only", "-z", ...filters, since, "--"]));
}

function gitDirOf(top: string): string {
  const link = readFileSync(join(top, ".git"), "utf8");
  return resolve(top, link.slice("gitdir:".length).trim());
}
