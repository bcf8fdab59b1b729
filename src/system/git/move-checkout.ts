import { Failure } from "../../core/protocol/failure.ts";
import { hiddenAmong, revealFirst } from "./hidden-files.ts";
import { inTheWay } from "./in-the-way.ts";
import { changesBetween, filesOf } from "./objects.ts";
import { withOriginals, wroteNothing } from "./originals.ts";
import { literal } from "./paths.ts";
import { type IndexEnv, withIndexCopy } from "./private-index.ts";
import { conflictsFirst, type Repo, resolveRef, status } from "./repo.ts";
import { git, plainWords, tryGit } from "./run.ts";
import { runUninterrupted, type Step } from "./uninterrupted.ts";

export interface Move {
  from: string;
  /** Never an ancestor of `from`. */
  to: string;
  /** The commit in which the goal took the user's uncommitted changes along. */
  taken?: string;
}

/** The files, from the top, that stop a move: `dirty` ones are tracked, and those `in-the-way` are not. */
export type Obstacle = { kind: "dirty" | "in-the-way"; files: string[] };

const REFLOG = "merge rounds: land goal";

/** Moves the user's branch, index and files to a commit, atomically. */
export async function moveCheckout(repo: Repo, move: Move): Promise<Obstacle | undefined> {
  // Try git's own fast-forward first. It fails before writing anything, and saves a second scan of the checkout.
  const args = ["merge", "--quiet", "--ff-only", "--no-squash", "--no-overwrite-ignore", move.to];
  const env = { GIT_REFLOG_ACTION: REFLOG };
  const files = await changedIn(repo, move.from, move.to);
  if (!move.taken && !(await runOrRestore(repo, move.from, files, [{ args }], env))) return undefined;
  return moveAroundChanges(repo, move, files);
}

/** Returns git's output if it refused. If it failed while it wrote, this restores `files` and throws a `Failure`. */
function runOrRestore(repo: Repo, from: string, files: string[], steps: Step[], env = {}): Promise<string | undefined> {
  return withOriginals(repo, files, async (putBack) => {
    const restore = async (): Promise<boolean> => {
      const input = (await resolveRef(repo, "HEAD")) === from && putBack().map(literal).join("\0");
      if (!input) return false;
      await tryGit(repo.top, ["reset", "--quiet", from, "--pathspec-from-file=-", "--pathspec-file-nul"], { input });
      return true;
    };
    const output = await runUninterrupted(repo, from, steps, env).catch(async (error) => {
      // A git that was killed may have left half a file.
      await restore();
      throw error;
    });
    if (output && !wroteNothing(output) && (await restore())) throw couldNotUpdate(repo, output);
    return output;
  });
}

const couldNotUpdate = (repo: Repo, output: string): Failure =>
  new Failure(
    `Nothing was merged: git could not update ${repo.top}.\n${plainWords(output)}\nMend that, and land again.`,
  );

/** The slow path, which absorbs the uncommitted files that the commit already contains. */
async function moveAroundChanges(
  repo: Repo,
  { from, to, taken }: Move,
  changing: string[],
): Promise<Obstacle | undefined> {
  const { head, files, unmerged } = await status(repo.top, repo.leftOut);
  if (head === to) return undefined;
  if (head !== from) throw new Failure("Nothing was merged: your branch moved meanwhile. Land again.");
  if (unmerged.length > 0) throw conflictsFirst(repo, "Nothing was merged", unmerged);
  const dirty = new Set(files);
  const arriving = changing.filter((file) => dirty.has(file));
  const sorted = taken ? await sortTaken(repo, taken, to, dirty) : { covered: [], ahead: [] };
  // A landing that was interrupted by a power failure may already have written some of its files.
  const covered = new Set([...sorted.covered, ...(await unchangedSince(repo, to, arriving))]);
  const staging: Step[] = [
    {
      args: ["reset", "--quiet", to, "--pathspec-from-file=-", "--pathspec-file-nul"],
      input: sorted.ahead.map(literal).join("\0"),
    },
    stage([...covered]),
  ].filter(({ input }) => input);

  const start = await withIndexCopy(repo, "", async (env) => {
    await git(repo.top, ["read-tree", from], { env });
    return treeAfter(repo, staging, env);
  });
  const changes = await changesBetween(repo, start, to);
  const untracked = inTheWay(repo, changes);
  const edited = changes.map(({ file }) => file).filter((file) => dirty.has(file) && !covered.has(file));
  const obstacle = await obstacleOf(repo, [...new Set([...edited, ...untracked])]);
  if (obstacle) return obstacle;

  const refusal = await runOrRestore(repo, from, changing, [
    ...staging,
    { args: ["update-index", "-q", "--refresh"] },
    { args: ["read-tree", "-m", "-u", start, to] },
    { args: ["update-ref", "-m", REFLOG, "HEAD", to, from], rollBack: ["read-tree", "-m", "-u", to, start] },
  ]);
  if (!refusal || (await resolveRef(repo, "HEAD")) === to) return undefined;
  const hidden = await hiddenAmong(repo, changing);
  if (hidden.length === 0 || !wroteNothing(refusal)) throw couldNotUpdate(repo, refusal);
  throw new Failure(`Nothing was merged: ${revealFirst(repo, hidden)}`);
}

async function obstacleOf(repo: Repo, files: string[]): Promise<Obstacle | undefined> {
  if (files.length === 0) return undefined;
  const tracked = new Set(await filesOf(repo, "HEAD"));
  const untracked = files.filter((file) => !tracked.has(file));
  return untracked.length > 0 ? { kind: "in-the-way", files: untracked } : { kind: "dirty", files };
}

/** Sorts the uncommitted files that the goal took along. `covered`: the user has not changed them since. `ahead`: the user has, and the goal has not. */
async function sortTaken(repo: Repo, taken: string, to: string, dirty: Set<string>) {
  const files = (await changedIn(repo, `${taken}^`, taken)).filter((file) => dirty.has(file));
  const covered = await unchangedSince(repo, taken, files);
  const excluded = new Set([...covered, ...(await changedIn(repo, taken, to))]);
  return { covered, ahead: files.filter((file) => !excluded.has(file)) };
}

/** Those of the files that are on disk just as they are in the commit. */
export async function unchangedSince(repo: Repo, commit: string, files: string[]): Promise<string[]> {
  if (files.length === 0) return [];
  const now = await withIndexCopy(repo, "", async (env) => {
    await git(repo.top, ["read-tree", commit], { env });
    return treeAfter(repo, [stage(files)], env);
  });
  const touched = new Set(await changedIn(repo, commit, now));
  return files.filter((file) => !touched.has(file));
}

const changedIn = async (repo: Repo, from: string, to: string): Promise<string[]> =>
  (await changesBetween(repo, from, to)).map(({ file }) => file);

/** Stages the files as they are on disk. */
const stage = (files: string[]): Step => ({
  args: ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"],
  input: files.join("\0"),
});

async function treeAfter(repo: Repo, steps: Step[], env: IndexEnv): Promise<string> {
  for (const { args, input } of steps) await git(repo.top, args, { env, input });
  return git(repo.top, ["write-tree"], { env });
}
