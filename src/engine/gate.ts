import { alert, changeWork, type Event } from "../board/event.ts";
import { block, checkOf, checksOf, finish, gatesLeft, gatesOf, giveBack, sendBack } from "../board/gates.ts";
import { including } from "../board/patch.ts";
import { workOf } from "../board/state.ts";
import { advanceGoal, mergeCandidate } from "../git/land-task.ts";
import { type Repo, resolveRef } from "../git/repo.ts";
import { git } from "../git/run.ts";
import { BOT, USER } from "../protocol/message.ts";
import type { Task } from "../protocol/task.ts";
import { type Checked, runCheck, type Target } from "./check.ts";
import type { Context } from "./context.ts";
import { failedBefore, projectTree } from "./sites/in-place.ts";
import { commitMessage, isolation, readyWorktree, SetupFailed } from "./sites/worktree.ts";

/** One task's run through the gates that the bot holds. `slot` names a worktree that no other such run is using. */
interface GateRun {
  context: Context;
  task: Task;
  slot: number;
  signal: AbortSignal;
  /** False once the user has cancelled, reassigned or waived meanwhile. Nothing is recorded then. */
  stands(): boolean;
}

/** Runs the checks that come next for a reported task and, if it is isolated and nothing else is left, lands it. */
export async function runGates(context: Context, id: string, slot: number, signal: AbortSignal): Promise<void> {
  const task = context.state.tasks.get(id);
  if (!task) return;
  const standing = (): string => {
    const now = context.state.tasks.get(id);
    return JSON.stringify([workOf(context.state, id).report?.id, now && gatesLeft(context.state, now)]);
  };
  const atStart = standing();
  const run: GateRun = { context, task, slot, signal, stands: () => standing() === atStart };
  const events = await (workOf(context.state, id).branch ? onMergedTree(run) : inProject(run));
  if (run.stands()) context.writer.commit(events);
}

async function inProject(run: GateRun): Promise<Event[]> {
  const { context, task } = run;
  const { spans, failedBefore = [] } = workOf(context.state, task.id);
  const tree = await projectTree(context);
  const target = { folder: async () => context.workspace.project, tree, base: spans?.[0]?.before ?? tree };
  const { events } = await pass(run, leadingChecks(run), target, async (check) => failedBefore.includes(check));
  return events;
}

async function onMergedTree(run: GateRun): Promise<Event[]> {
  const { context, task, signal } = run;
  const { repo, name, goal } = isolation(context, task.id);
  const lands = leadingChecks(run).length === gatesLeft(context.state, task).length;
  // Checks that passed before a review saw an older goal branch, so all run again on what would land.
  const checks = lands ? checksOf(gatesOf(context.state, task)) : leadingChecks(run);
  const at = async (commit: string, base: string, tree?: string): Promise<Target> => ({
    folder: () => readyWorktree(context, { name: `_checks-${run.slot}`, from: commit }, signal),
    tree: tree ?? (await treeOf(repo, commit)),
    base,
  });

  for (;;) {
    const candidate = await mergeCandidate(repo, {
      goal,
      branch: name,
      task: task.id,
      message: commitMessage(context, task.id),
    });
    if (candidate.kind === "conflict") {
      return giveBack(task, {
        cause: "it conflicts with work that landed first",
        evidence: candidate.files.join("\n"),
      });
    }
    const merged = candidate.kind === "merged" ? candidate : undefined;
    const commit = candidate.kind === "empty" ? undefined : candidate.commit;
    let events: Event[] = [];
    if (checks.length > 0) {
      const base = merged?.base ?? (await resolveRef(repo, goal)) ?? goal;
      const failsOnGoal = async (check: string): Promise<boolean> =>
        (await runCheck(context, check, await at(base, base), { signal, baseline: true })).verdict === "failed";
      const result = await pass(run, checks, await at(merged?.commit ?? base, base, merged?.tree), failsOnGoal);
      if (!result.passed || !lands) return result.events;
      events = result.events;
    }
    if (!run.stands()) return [];
    if (!merged || (await advanceGoal(repo, goal, merged))) return [...events, ...finish(task, Date.now(), commit)];
  }
}

/** Runs checks in order, up to the first that fails. */
async function pass(
  run: GateRun,
  checks: string[],
  target: Target,
  failsAnyway: (check: string) => Promise<boolean>,
): Promise<{ passed: boolean; events: Event[] }> {
  const { context, task, signal } = run;
  const events: Event[] = [];
  for (const check of checks) {
    const { verdict, output } = await runCheck(context, check, target, { signal }).catch(asFailedCheck);
    events.push({
      kind: "gate-judged",
      id: task.id,
      gate: `check:${check}`,
      by: BOT,
      verdict,
      evidence: output || undefined,
    });
    if (verdict === "failed")
      return { passed: false, events: [...events, ...failure(run, check, output, await failsAnyway(check))] };
  }
  return { passed: true, events };
}

/** A check that failed without this task costs it no attempt. Mending it may be the task, so it still goes back, for a while. */
function failure(
  { context: { state }, task }: GateRun,
  check: string,
  evidence: string,
  failedAnyway: boolean,
): Event[] {
  const { id } = task;
  if (!failedAnyway) return sendBack(state, task, { cause: `check:${check} failed`, evidence });
  const work = workOf(state, id);
  const excused = (work.excused ?? 0) + 1;
  const events = [
    changeWork(id, { excused, failedBefore: including(work.failedBefore, check) }),
    ...(work.failedBefore?.includes(check) ? [] : [alert(USER, failedBefore(check, id))]),
  ];
  const cause = `check:${check} failed, as it did before any work on ${id}`;
  if (excused >= state.team.attempts)
    return [...events, changeWork(id, { feedback: { cause, evidence } }), ...block(state, task, cause)];
  return [
    ...events,
    ...giveBack(task, { cause: `${cause}. If mending that is not part of it, set it to blocked`, evidence }),
  ];
}

/** The work itself can break the set-up, as a wrong lockfile does. */
function asFailedCheck(error: unknown): Checked {
  if (error instanceof SetupFailed)
    return { verdict: "failed", output: `The set-up failed before the check could run.\n${error.output}` };
  throw error;
}

function leadingChecks({ context, task }: GateRun): string[] {
  const gates = gatesLeft(context.state, task);
  const end = gates.findIndex((gate) => !checkOf(gate));
  return checksOf(end < 0 ? gates : gates.slice(0, end));
}

const treeOf = (repo: Repo, commit: string): Promise<string> => git(repo.top, ["rev-parse", `${commit}^{tree}`]);
