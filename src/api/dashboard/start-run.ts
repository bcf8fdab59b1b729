import { setTimeout as sleep } from "node:timers/promises";
import { Failure } from "../../core/protocol/failure.ts";
import { liveRun } from "../../store/lock/lock.ts";
import type { Workspace } from "../../store/workspace.ts";
import { digest } from "../../system/files/digest.ts";
import { FROM_ELSEWHERE } from "../run/consent.ts";
import { type Detached, detach } from "../run/detach.ts";
import { type Goal, goalTask } from "../run/goal.ts";
import type { RunRequest } from "../run/run.ts";
import { applyStart, type TeamChoice } from "../start/apply-start.ts";
import { hasChoices, planStart, type StartPlan } from "../start/plan-start.ts";
import { describeUnreadable, startRows } from "../start/wording.ts";
import { workElsewhere } from "./under-way.ts";

const EXIT_WAIT_MS = 5000;
/** A placeholder: the start screen is drawn before the goal is typed, and is the same for any new goal. */
const ANY_GOAL = "A goal that is yet to be typed";

/** `task` is the goal, which is on the board by then. `notes` are about how its text was taken. */
export type Started = (Detached | { kind: "question"; question: string }) & { task?: string; notes: string[] };

export interface StartInput {
  goal?: string;
  to?: string;
  team?: TeamChoice;
  request: RunRequest;
}

/** Null if nothing is left to decide, as when a run is live. It changes nothing. */
export async function startScreen(workspace: Workspace, input: StartInput) {
  const plan = await planFor(workspace, input);
  if (!plan) return null;
  const rows = startRows(plan, { team: input.team ?? "default", changes: input.request.changes ?? "leave" });
  const elsewhere = await workElsewhere(workspace, input.request, plan.place.kind);
  return {
    rows: rows.map(({ label, lines }) => ({
      label,
      lines: label === "Work" && elsewhere ? [elsewhere, ...lines.map((line) => `Other work: ${line}`)] : lines,
    })),
    warnings: plan.unreadable.map(describeUnreadable),
    powers: plan.powers.length > 0 ? [FROM_ELSEWHERE, ...plan.powers].join("\n  ") : undefined,
    canRecruit: plan.team.kind === "new",
    hasChanges: plan.changes.length > 0,
    /** False if the work is in place anyway, where an unticked box would suggest a branch. */
    offersInPlace: plan.place.kind === "branch" || input.request.isolate === false,
    shown: termsOf(plan),
  };
}

/**
 * Starts a run for a caller that cannot be prompted. `shown` identifies the start screen that the user accepted. A
 * question that is not in `answers` aborts the attempt and is returned. Both apply only to the exact text that was
 * shown.
 */
export async function startRun(
  workspace: Workspace,
  input: StartInput,
  { shown, answers }: { shown?: string; answers: Map<string, boolean> },
): Promise<Started> {
  const goal: Goal | undefined = input.goal ? { text: input.goal, to: input.to } : undefined;
  let plan = goal && (await planFor(workspace, input));
  // A goal that is on the board has no plan of its own, but what the user accepted on the screen still holds.
  if (shown) plan ??= await planFor(workspace, { ...input, goal: undefined });
  if (plan && (shown ? shown !== termsOf(plan) : hasChoices(plan, input.request)))
    throw new Failure("Nothing was started. The project has changed since this was shown. Look at it again.");
  if (plan && shown) await applyStart(plan, input.team ?? "default");

  const { id: task, notes = [] } = goal ? await goalTask(workspace, goal) : {};
  try {
    const request = { ...input.request, task, sandboxShown: !!(plan && shown) };
    const detached = await detach(workspace, request, async (question) => {
      const answer = answers.get(question);
      if (answer === undefined) throw new Unanswered(question);
      return answer;
    });
    return { ...detached, task, notes };
  } catch (error) {
    if (error instanceof Failure && task) throw withGoalKept(error, task);
    if (!(error instanceof Unanswered)) throw error;
    for (let waited = 0; waited < EXIT_WAIT_MS && liveRun(workspace); waited += 20) await sleep(20);
    return { kind: "question", question: error.message, task, notes };
  }
}

class Unanswered extends Error {}

function withGoalKept({ message, exitCode, advice }: Failure, task: string): Failure {
  const kept = (text: string): string => `${task} waits on the board, and Start goes on with it.\n${text}`;
  return new Failure(kept(message), exitCode, advice && { ...advice, fault: kept(advice.fault) });
}

export const planFor = (
  workspace: Workspace,
  { goal = ANY_GOAL, to, request }: StartInput,
): Promise<StartPlan | undefined> => planStart(workspace, request, { text: goal, to });

/** A fingerprint of the terms that the user accepts, apart from what they typed. */
const termsOf = ({ gitStep, team, proposed, config, powers, sandbox }: StartPlan): string =>
  digest(JSON.stringify([gitStep, team, proposed, config, powers, sandbox.kind]));
