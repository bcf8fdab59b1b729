import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { queued } from "../queued.ts";
import { shellEnvironment } from "../secrets/environment.ts";
import { redact } from "../secrets/redact.ts";
import { heads, recordBranch, savedBranch } from "./branches.ts";
import { draftMessage, draftsUpTo, withTheirWords } from "./drafts.ts";
import { commitMessage, identity } from "./objects.ts";
import { excluding, fromProject, literal } from "./paths.ts";
import { intactWorktree, isBots, worktreeTop } from "./places.ts";
import type { Repo } from "./repo.ts";
import { git, items, outputOf, tryGit } from "./run.ts";
import { type Uncommitted, uncommitted } from "./uncommitted.ts";

export interface CommitOptions {
  message: string;
  author: string;
  hooks: boolean;
  /** How long the hooks may take. */
  timeoutMs?: number;
}

export type CommitOutcome =
  | { kind: "committed"; commit: string; files: string[] }
  | { kind: "unchanged" }
  | { kind: "hook-failed"; output: string }
  | { kind: "unresolved"; files: string[] }
  | { kind: "nested"; folders: string[] }
  | { kind: "gone" };

/** Commits all work in a worktree. It is on the branch afterwards even if a hook failed or markers remain. */
export async function commitWork(repo: Repo, path: string, options: CommitOptions): Promise<CommitOutcome> {
  const top = worktreeTop(path);
  return top ? queued(top, () => commitAll(repo, top, options)) : { kind: "gone" };
}

/** For a caller that already has its turn in the worktree's queue. */
export function saveWork(repo: Repo, top: string): Promise<CommitOutcome> {
  return commitAll(repo, top, { message: "Save unfinished work", author: basename(top), hooks: false });
}

async function commitAll(repo: Repo, top: string, options: CommitOptions): Promise<CommitOutcome> {
  const record = intactWorktree(top);
  if (!record) return { kind: "gone" };
  const { branch } = record;
  // Nothing else runs here now, so a lock is from a git that was killed with its turn.
  rmSync(join(gitDirOf(top), "index.lock"), { force: true });
  let now = await uncommitted(repo, top, record);
  if (branch && now.branch !== branch) {
    // The agent switched branches. The files as it left them are still its work on the task.
    await git(top, ["symbolic-ref", "HEAD", heads(branch)]);
    now = await uncommitted(repo, top, record);
  }
  const mergeHead = join(gitDirOf(top), "MERGE_HEAD");
  const merging = existsSync(mergeHead) ? readFileSync(mergeHead, "utf8").trim().split("\n") : [];
  const edited = now.files.length > 0 || merging.length > 0;
  if (!now.head || (!edited && !options.hooks)) return { kind: "unchanged" };

  const leftOut = [...repo.leftOut, ...record.copied];
  const [drafts] = await Promise.all([draftsUpTo(repo, now.head, branch), edited && stage(top, now, leftOut)]);
  if (!edited && drafts.length === 0) return { kind: "unchanged" };
  const start = drafts.at(-1)?.parents[0] ?? now.head;
  const merged = [...merging, ...drafts.flatMap(({ parents }) => parents.slice(1))];
  const unresolved = merged.length > 0 ? fromProject(repo, await withMarkers(top, [start, ...merged])) : [];
  const fault = faultIn(unresolved, fromProject(repo, now.files.filter(isRepository)));
  const hooks = options.hooks && !fault;
  if (hooks && drafts.length > 0) {
    // Hooks look at what is staged, so the drafts go back to being staged, merges included.
    await git(top, ["update-ref", "-m", "rounds: redo drafts", "HEAD", start]);
    if (merged.length > 0) writeFileSync(mergeHead, `${merged.join("\n")}\n`);
  }
  const files = await staged(top, "HEAD");
  if (files.length === 0 && !existsSync(mergeHead)) return fault ?? { kind: "unchanged" };

  const env = await identity(repo, options.author);
  const args = ["commit", "--quiet", "--allow-empty", "--cleanup=whitespace", "--file=-"];
  const input = commitMessage(hooks ? withTheirWords(options.message, drafts) : options.message);
  const hooked = hooks
    ? await tryGit(top, args, { env: { ...withheld(), ...env }, input, hooks, timeoutMs: options.timeoutMs })
    : undefined;
  if (hooked?.code !== 0) await git(top, args, { env, input: draftMessage(input, unresolved) });
  const commit = await git(top, ["rev-parse", "HEAD"]);
  if (!branch && !isBots(top)) await git(top, ["update-ref", heads(savedBranch(basename(top), commit)), commit]);
  if (fault) return fault;
  if (hooked && hooked.code !== 0) return { kind: "hook-failed", output: redact(outputOf(hooked)) };
  if (hooked && branch) recordBranch(repo, branch, { hooked: commit });
  return { kind: "committed", commit, files: fromProject(repo, files) };
}

/** A hook runs the agents' code, so it goes without what a check goes without. */
function withheld(): NodeJS.ProcessEnv {
  const kept = shellEnvironment();
  return Object.fromEntries(Object.keys(process.env).flatMap((name) => (name in kept ? [] : [[name, undefined]])));
}

function faultIn(unresolved: string[], nested: string[]): CommitOutcome | undefined {
  if (unresolved.length > 0) return { kind: "unresolved", files: unresolved };
  return nested.length > 0 ? { kind: "nested", folders: nested } : undefined;
}

/** Git lists a repository inside another as a folder, and would commit a link to it without its files. */
const isRepository = (file: string): boolean => file.endsWith("/");

async function stage(top: string, { files, fromSetup }: Uncommitted, leftOut: string[]): Promise<void> {
  const nested = [...files, ...fromSetup].filter(isRepository);
  await git(top, ["add", "--all", "--", ...excluding([...leftOut, ...nested])]);
  // The agent may have staged them itself.
  const input = [...leftOut, ...fromSetup].map(literal).join("\0");
  if (input) await git(top, ["reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul"], { input });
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
