// The user may keep working during a turn in the project's folder. This separates their known changes from the turn's.
import { lstatSync } from "node:fs";
import { dirname, join } from "node:path";
import { ifPossible } from "../files/files.ts";
import { entriesBetween } from "./objects.ts";
import { withIndexCopy } from "./private-index.ts";
import { type Repo, resolveRef } from "./repo.ts";
import { git, tryGit } from "./run.ts";
import type { Span } from "./snapshot.ts";

/** In an agent's environment, this makes git mark each move of HEAD as the agent's in the reflog. */
export const AGENTS_GIT = { GIT_REFLOG_ACTION: "rounds agent" };

export interface Circumstances {
  /** The user's commit when the turn began. */
  head?: string;
  /** A person took the turn, so a plain commit is part of it. */
  byHand?: boolean;
  /** When its processes had all exited, if that was long before it was collected. */
  goneAt?: number;
  /** Whether a file is known to have been changed by others alone. */
  isOthers?(file: string): boolean;
}

/** The span with others' changes moved into its `before`, so that only the turn's own lie between the two trees. */
export async function withoutOthers(repo: Repo, span: Span, known: Circumstances): Promise<Span> {
  const { head, byHand, goneAt, isOthers } = known;
  const moves = head ? await othersMoves(repo, head, byHand) : [];
  if (moves.length === 0 && goneAt === undefined && !isOthers) return span;
  const own = await entriesBetween(repo, span.before, span.after);
  const theirs = new Map<string, string>();
  for (const { before, after } of moves)
    for (const [file, entry] of await entriesBetween(repo, before, after)) if (own.has(file)) theirs.set(file, entry);
  for (const [file, entry] of own)
    if (isOthers?.(file) || (goneAt !== undefined && changedAt(join(repo.top, file)) > goneAt)) theirs.set(file, entry);
  if (theirs.size === 0) return span;

  const before = await withIndexCopy(repo, "", async (env) => {
    await git(repo.top, ["read-tree", span.before], { env });
    const input = [...theirs].map(([file, entry]) => `${entry}\t${file}\0`).join("");
    await git(repo.top, ["update-index", "--replace", "-z", "--index-info"], { env, input });
    return git(repo.top, ["write-tree"], { env });
  });
  return { before, after: span.after };
}

/** The pulls, commits, switches and resets since `head` that the agent did not make, oldest first. */
async function othersMoves(repo: Repo, head: string, byHand = false): Promise<Span[]> {
  if ((await resolveRef(repo, "HEAD")) === head) return [];
  const { stdout } = await tryGit(repo.top, ["log", "--walk-reflogs", "-1000", "--format=%H %gs", "HEAD", "--"]);
  const entries = [...stdout.matchAll(/^(\w+) (.*)$/gm)].map(([, commit = "", action = ""]) => ({ commit, action }));
  const since = entries.slice(
    0,
    Math.max(
      0,
      entries.findIndex(({ commit }) => commit === head),
    ),
  );
  return since
    .map(({ commit, action }, n) => ({ before: entries[n + 1]?.commit ?? head, after: commit, action }))
    .filter(({ action }) => !action.startsWith(byHand ? "commit" : AGENTS_GIT.GIT_REFLOG_ACTION))
    .reverse();
}

/** When a file last changed. For a deleted file, this is the time of the nearest folder that still exists. */
export const changedAt = (path: string): number =>
  ifPossible(() => lstatSync(path).ctimeMs) ?? changedAt(dirname(path));
