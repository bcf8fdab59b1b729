import { alert, type Event } from "../../core/board/event.ts";
import {
  attemptLimit,
  block,
  finish,
  gatesLeft,
  gatesOf,
  giveBack,
  mustMend,
  sendBack,
} from "../../core/board/gates.ts";
import { type Feedback, workOf } from "../../core/board/state.ts";
import { checkGate, checksIn } from "../../core/protocol/gate.ts";
import { BOT, USER } from "../../core/protocol/message/message.ts";
import type { Task } from "../../core/protocol/task.ts";
import { advanceGoal, mergeCandidate } from "../../system/git/land-task.ts";
import { type Repo, resolveRef } from "../../system/git/repo.ts";
import { git } from "../../system/git/run.ts";
import { releaseBranch, replaceDrafts } from "../../system/git/worktree.ts";
import type { Context } from "../../turns/context.ts";
import { readyGoal } from "../../turns/folders/goal-branch.ts";
import { alreadyFails, projectTarget } from "../../turns/folders/in-place.ts";
import { isolation } from "../../turns/folders/isolation.ts";
import { commitFault, commitMessage, commitReported } from "../../turns/folders/task-commit.ts";
import { readyWorktree, SetupFailed } from "../../turns/folders/worktree.ts";
import { type Checked, runCheck, type Target } from "./check.ts";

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
  const gateState = (): string => {
    const now = context.state.tasks.get(id);
    return JSON.stringify([workOf(context.state, id).report?.id, now && gatesLeft(context.state, now)]);
  };
  const atStart = gateState();
  const run: GateRun = { context, task, slot, signal, stands: () => gateState() === atStart };
  const events = await (workOf(context.state, id).branch ? onMergedTree(run) : inProject(run));
  if (run.stands()) context.writer.commit(events);
}

async function inProject(run: GateRun): Promise<Event[]> {
  const { context, task } = run;
  const { spans, failedBefore = [] } = workOf(context.state, task.id);
  const target = await projectTarget(context, spans?.[0]?.before);
  const { events } = await pass(run, leadingChecks(run), target, async (check) => failedBefore.includes(check));
  return events;
}

async function onMergedTree(run: GateRun): Promise<Event[]> {
  const { context, task, signal } = run;
  const { repo, name, goal } = isolation(context, task.id);
  const lands = leadingChecks(run).length === gatesLeft(context.state, task).length;
  // Checks that passed before a review saw an older goal branch, so all run again on what would land.
  const checks = lands ? checksIn(gatesOf(context.state, task)) : leadingChecks(run);
  const at = async (commit: string, base: string, tree?: string): Promise<Target> => ({
    tree: tree ?? (await treeOf(repo, commit)),
    since: commit === base ? undefined : base,
    code: { commit, base },
    open: async () => ({ cwd: await checkOut(run, commit), base }),
  });

  for (;;) {
    const message = await commitMessage(context, task.id);
    const candidate = await mergeCandidate(repo, { goal, branch: name, task: task.id, message });
    if (candidate.kind === "conflict") {
      const evidence = candidate.files.join("\n");
      return giveBack(task, { cause: "it conflicts with work that landed first", evidence });
    }
    if (candidate.kind === "no-goal" || candidate.kind === "draft") {
      const fault = await (candidate.kind === "draft" ? passHooks(run) : readyGoal(context, goal, false));
      if (fault) return sendBack(context.state, task, fault);
      continue;
    }
    const merged = candidate.kind === "merged" ? candidate : undefined;
    const { report, landed, changed } = workOf(context.state, task.id);
    if (candidate.kind === "empty" && changed && !landed && !(await resolveRef(repo, name)))
      return giveBack(task, { cause: `its branch ${name} was deleted, with its work`, evidence: "" });
    // Its branch has changes that no turn was seen to make, so the config's gates apply after all.
    if (merged && report?.changed === false) return [{ kind: "change-detected", id: task.id }];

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
    if (candidate.kind === "empty") return [...events, ...finish(task, Date.now())];
    if (merged && !(await advanceGoal(repo, goal, merged))) continue;
    const { commit } = candidate;
    return [...events, { kind: "task-landed", id: task.id, commit }, ...finish(task, Date.now(), commit)];
  }
}

/** Work that was reported from outside its own turn has not met the commit hooks yet. */
async function passHooks(run: GateRun): Promise<Feedback | undefined> {
  const { context, task } = run;
  const { repo, name } = isolation(context, task.id);
  const tip = await releaseBranch(repo, name);
  if (!tip) return undefined;
  const folder = await checkOut(run, tip).catch(asFailedCheck);
  if (typeof folder !== "string") return { cause: "its set-up failed", evidence: folder.output };
  const commit = await commitReported(context, task.id, folder, task.assignee || BOT, run.signal);
  const fault = commitFault(commit);
  if (!fault) await replaceDrafts(repo, name, tip, folder);
  return fault;
}

const checkOut = ({ context, slot, signal }: GateRun, commit: string): Promise<string> =>
  readyWorktree(context, { name: `_checks-${slot}`, from: commit }, signal);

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
      gate: checkGate(check).name,
      by: BOT,
      verdict,
      report: workOf(context.state, task.id).report?.id,
      tree: target.tree,
      evidence: output || undefined,
    });
    if (verdict !== "failed") continue;
    const excused = !mustMend(task, check) && (await failsAnyway(check));
    return { passed: false, events: [...events, ...failure(run, check, output, excused)] };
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
  const gate = checkGate(check).name;
  const source = { kind: "gate", gate } as const;
  if (!failedAnyway) return sendBack(state, task, { cause: `${gate} failed`, evidence, source });
  const work = workOf(state, id);
  const excused = (work.excused ?? 0) + 1;
  const events: Event[] = [
    { kind: "baseline-failed", id, checks: [check] },
    { kind: "failure-excused", id },
    ...(work.failedBefore?.includes(check) ? [] : [alert(USER, alreadyFails(check, id))]),
  ];
  const cause = `${gate} failed, as it did before any work on ${id}`;
  if (excused >= attemptLimit(state, id))
    return [
      ...events,
      { kind: "feedback-given", id, feedback: { cause, evidence, source } },
      ...block(state, task, { kind: "still-failing", gate, cause }),
    ];
  return [
    ...events,
    ...giveBack(task, { cause: `${cause}. If mending that is not part of it, set it to blocked`, evidence, source }),
  ];
}

/** The work itself can break the set-up, as a wrong lockfile does. */
function asFailedCheck(error: unknown): Checked {
  if (error instanceof SetupFailed)
    return { verdict: "failed", output: `The set-up failed on this work.\n${error.output}` };
  throw error;
}

function leadingChecks({ context, task }: GateRun): string[] {
  const gates = gatesLeft(context.state, task);
  const end = gates.findIndex((gate) => gate.kind !== "check");
  return checksIn(end < 0 ? gates : gates.slice(0, end));
}

const treeOf = (repo: Repo, commit: string): Promise<string> => git(repo.top, ["rev-parse", `${commit}^{tree}`]);
