import type { Event } from "../../core/board/event.ts";
import { giveBack, sendBack } from "../../core/board/gates.ts";
import { isGoal } from "../../core/board/parts.ts";
import { workOf } from "../../core/board/state.ts";
import type { Feedback } from "../../core/board/work.ts";
import { BOT } from "../../core/protocol/message/message.ts";
import type { Task } from "../../core/protocol/task.ts";
import { taskBranch } from "../../core/schedule/place.ts";
import { heads, ownRecord } from "../../system/git/branches.ts";
import { advanceGoal, type Candidate, mergeCandidate } from "../../system/git/land-task.ts";
import { commitTree } from "../../system/git/objects.ts";
import { startWithMerges } from "../../system/git/own-change.ts";
import { resolveHead } from "../../system/git/refs.ts";
import { resolveRef } from "../../system/git/repo.ts";
import { signedIfUnlocked } from "../../system/git/signing.ts";
import { releaseBranch, replaceDrafts } from "../../system/git/worktree.ts";
import type { Context } from "../context.ts";
import { readyGoal } from "./goal-branch.ts";
import { needRepo } from "./isolation.ts";
import { commitSubject, type Opening, whenFree } from "./subject.ts";
import type { NotReady, Target } from "./target.ts";
import { commitFault, commitMessage, commitReported } from "./task-commit.ts";
import { SetupFailed } from "./worktree.ts";

const branchName = ({ state }: Context, id: string): string => workOf(state, id).branch?.name ?? taskBranch(id);

/** The commit that would land a task on its goal's branch, or why there is none. */
export const candidateOf = async (context: Context, task: string, goal: string): Promise<Candidate> =>
  mergeCandidate(needRepo(context), {
    goal,
    branch: branchName(context, task),
    task,
    message: await commitMessage(context, task),
  });

/** Work on a branch, merged with all that has landed on its goal's. */
export async function branchTarget(opening: Opening, task: Task, goal: string): Promise<Target | NotReady> {
  const { context } = opening;
  const { id } = task;
  const repo = needRepo(context);
  const name = branchName(context, id);
  const notReady = (events: Event[]): NotReady => ({ kind: "not-ready", events });

  const candidate = await candidateOf(context, id, goal);
  if (candidate.kind === "conflict")
    return notReady(
      giveBack(task, { cause: "it conflicts with work that landed first", evidence: candidate.files.join("\n") }),
    );
  if (candidate.kind === "no-goal" || candidate.kind === "draft") {
    const fault = await (candidate.kind === "draft" ? passHooks(opening, task) : readyGoal(context, goal, false));
    return fault ? notReady(sendBack(context.state, task, fault)) : branchTarget(opening, task, goal);
  }
  const merged = candidate.kind === "merged" ? candidate : undefined;
  const { report, landed, changed } = workOf(context.state, id);
  if (candidate.kind === "empty" && changed && !landed && !(await resolveRef(repo, name)))
    return notReady(giveBack(task, { cause: `its branch ${name} was deleted, with its work`, evidence: "" }));
  // Its branch has changes that no turn recorded, so the config's gates apply after all.
  if (merged && report?.changed === false) return notReady([{ kind: "change-detected", id }]);

  const tip = merged ? { commit: merged.base, tree: merged.baseTree } : heads(goal);
  const start =
    (isGoal(context.state, id) && ownRecord(repo, goal)?.base) ||
    (candidate.kind === "landed" ? `${candidate.commit}^` : tip);
  const first = typeof start === "string" ? start : start.commit;
  // What the user's branch or another goal has brought in belongs to the baseline, and not to the change.
  const hasNoMerge = merged?.base === first && merged.parents.length === 1;
  const baseline = hasNoMerge ? start : await startWithMerges(repo, first, merged?.commit ?? heads(goal));
  const before = await commitSubject(opening, baseline);
  // A worker is sent only the work's ancestors, and a merged baseline may be none of them.
  const base = context.remote && !hasNoMerge ? (await resolveHead(repo, first)).commit : before.code.commit;
  const work = await commitSubject(opening, merged ?? tip, base);
  return {
    kind: "ready",
    work,
    before,
    copyOf: async (tree) => commitSubject(opening, await commitTree(repo, tree, [base], "Throwaway"), base, work.tree),
    afterChecks: async () => work,
    // A task's own branch does not move once it has reported, but a goal's may.
    editedSince: async () => isGoal(context.state, id),
    async deliver() {
      if (!merged) return { commit: candidate.kind === "landed" ? candidate.commit : undefined };
      const commit = await signedIfUnlocked(repo, merged.commit);
      return (await advanceGoal(repo, goal, { ...merged, commit })) ? { commit } : "moved";
    },
  };
}

/** Runs the commit hooks on work that was reported from outside its own turn, and so has not passed them yet. */
async function passHooks(opening: Opening, { id, assignee }: Task): Promise<Feedback | undefined> {
  const { context, signal } = opening;
  const repo = needRepo(context);
  const name = branchName(context, id);
  const tip = await releaseBranch(repo, name);
  if (!tip) return undefined;
  const subject = await commitSubject(opening, tip);
  return whenFree(context, subject, async () => {
    const { cwd } = await subject.open();
    const fault = commitFault(await commitReported(context, id, cwd, assignee || BOT, signal));
    if (!fault) await replaceDrafts(repo, name, tip, cwd);
    return fault;
  }).catch((error) => {
    if (error instanceof SetupFailed) return { cause: "its set-up failed", evidence: error.output };
    throw error;
  });
}
