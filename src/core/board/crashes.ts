import { BOT } from "../protocol/message/message.ts";
import { isModel } from "../protocol/settings/abilities.ts";
import { modelName } from "../protocol/settings/model-choice.ts";
import type { Event } from "./event.ts";
import { reopen } from "./gates.ts";
import { including } from "./patch.ts";
import { choiceOfTurn, pause } from "./pause.ts";
import { type State, workOf } from "./state.ts";
import type { Turn, TurnEnd } from "./turn.ts";

export type { Crashes } from "./schema/turn.ts";

export interface Blame {
  /** A failure is blamed on the task, until another task fails in the same way. */
  on: "task" | "provider";
  events: Event[];
}

/** Whose fault a failed turn is. `charged`: as the task's fault, it costs an attempt. */
export function blame(state: State, turn: Turn, end: TurnEnd, charged: boolean): Blame {
  const choice = choiceOfTurn(state, turn);
  const detail = unknownFailure(end);
  if (!choice || !isModel(choice) || !detail) return { on: "task", events: [] };

  const model = modelName(choice);
  const subject = turn.task ?? turn.agent;
  const signature = detail.replace(/\S*[\d/]\S*/g, "#");
  const last = state.crashes.get(model);
  const alike = last?.signature === signature ? last : undefined;
  // It failed like this both before and after a successful turn, so the task is at fault.
  if (alike?.disproved && alike.subjects.includes(subject)) return { on: "task", events: [] };

  const earlier = alike && !alike.disproved ? alike : { subjects: [], charged: [] };
  const subjects = including(earlier.subjects, subject);
  const noted = (tasks: string[]): Event => ({
    kind: "crash-noted",
    model,
    crashes: { signature, subjects, charged: tasks },
  });
  if (subjects.length === 1)
    return { on: "task", events: [noted([...earlier.charged, ...(charged ? [subject] : [])])] };
  const paused = pause(state, model, { kind: "failing", detail }, { startedAt: turn.startedAt, at: end.at });
  return { on: "provider", events: [noted([]), ...refund(state, earlier.charged), paused] };
}

/** Whether this turn is among those that its provider is blamed for. */
export const hasFailedAlike = ({ crashes }: State, { task, agent }: Pick<Turn, "task" | "agent">): boolean =>
  [...crashes.values()].some(
    ({ subjects, disproved }) => !disproved && subjects.length > 1 && subjects.includes(task ?? agent),
  );

function unknownFailure({ outcome, spend, changed }: TurnEnd): string | undefined {
  if (outcome.kind === "crashed") return outcome.detail;
  return outcome.kind === "silent" && spend.tokens === 0 && !changed ? "no answer came" : undefined;
}

/** Refunds the attempts once the provider is blamed. Only the first task is ever charged, so there is only one. */
function refund(state: State, charged: string[]): Event[] {
  const task = state.tasks.get(charged[0] ?? "");
  if (!task?.attempts) return [];
  const { id } = task;
  const attempts = Math.max(0, task.attempts - charged.length) || null;
  const gaveUp = task.status === "blocked" && workOf(state, id).blockReason?.kind === "out-of-attempts";
  return [
    ...(gaveUp ? reopen(task, BOT) : []),
    { kind: "task-changed", id, by: BOT, set: { attempts }, why: "the failure was the provider's" },
  ];
}
