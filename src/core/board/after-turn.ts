import { type Message, USER } from "../protocol/message/message.ts";
import type { Outcome } from "../protocol/outcome.ts";
import { blame } from "./crashes.ts";
import type { TurnResult } from "./event.ts";
import { alert, type Event } from "./event.ts";
import { sendBack } from "./gates.ts";
import { pauseAfter } from "./pause.ts";
import { type State, workOf } from "./state.ts";
import type { Turn, TurnEnd } from "./turn.ts";

const AGENTS_FAULTS: Outcome["kind"][] = ["timed-out", "silent", "crashed", "too-long", "lost-session"];

export function resultOf({ ended, outcome }: TurnEnd): TurnResult {
  if (ended || outcome.kind === "exited") return "finished";
  return AGENTS_FAULTS.includes(outcome.kind) ? "failed" : "cut-off";
}

/** The events for a turn's end: its effects on its task, agent and provider. `state` is from before that end. */
export function afterTurn(state: State, turn: Turn, end: TurnEnd, sent: Message[]): Event[] {
  const { outcome, at } = end;
  const result = resultOf(end);
  const ended: Event = {
    kind: "turn-ended",
    id: turn.id,
    end,
    result,
    idle: result === "finished" && isIdle(state, turn, end),
  };
  if (outcome.kind === "usage-limit" || outcome.kind === "overload")
    return [ended, ...pauseAfter(state, turn, outcome, at)];
  const following = consequences(state, turn, end, sent);
  if (result !== "failed") return [ended, ...following];
  const charged = following.some((event) => event.kind === "task-changed" && event.set.attempts);
  const { on, events } = blame(state, turn, end, charged);
  return on === "provider" ? [{ ...ended, result: "cut-off" }, ...events] : [ended, ...following, ...events];
}

/** Whether a finished turn got nowhere. Its task then sleeps, so that a run does not repeat the turn for ever. */
function isIdle(state: State, { kind, task, agent, byHand }: Turn, end: TurnEnd): boolean {
  if (kind !== "execute" || !task || state.tasks.get(task)?.assignee !== agent) return false;
  if (byHand && !state.run) return false;
  // The retry of an interrupted turn gets the credit for that turn's changes.
  return !end.changed && !(state.cutOff.has(task) && workOf(state, task).changed);
}

function consequences(state: State, turn: Turn, end: TurnEnd, sent: Message[]): Event[] {
  const { outcome } = end;
  const failed = resultOf(end) === "failed";
  const task = state.tasks.get(turn.task ?? "");
  const said = (...types: Message["type"][]): boolean => sent.some(({ type }) => types.includes(type));
  const cause = `the turn ${describeOutcome(outcome)}`;

  if (!task) {
    const givesUp = failed && (state.agents.get(turn.agent)?.failures ?? 0) + 1 >= state.team.attempts;
    return givesUp
      ? [alert(USER, `${turn.agent}'s plan turns keep failing: ${cause}. See: rounds log ${turn.id}`)]
      : [];
  }
  if (turn.kind === "review") {
    const { report } = workOf(state, task.id);
    const missed = !turn.byHand && resultOf(end) !== "cut-off" && !said("task-review", "request");
    return missed && report && report.id === turn.report ? [{ kind: "review-missed", id: task.id }] : [];
  }
  const stillAtWork = task.status === "in-progress" && task.assignee === turn.agent;
  return failed && stillAtWork && !said("task-done") ? sendBack(state, task, { cause, evidence: "" }) : [];
}

/** Worded to follow "the turn". */
export function describeOutcome(outcome: Outcome): string {
  switch (outcome.kind) {
    case "exited":
      return "ended without end_turn";
    case "timed-out":
      return "timed out";
    case "silent":
      return "was silent for too long";
    case "crashed":
      return `crashed (${outcome.detail})`;
    case "login":
      return "was refused for its login or billing";
    case "unusable":
      return `could not be taken (${outcome.detail})`;
    case "usage-limit":
      return "met the provider's usage limit";
    case "overload":
      return `could not get through (${outcome.detail})`;
    case "lost-session":
      return "lost its session";
    case "too-long":
      return "had too long a prompt";
    case "budget":
      return "used up its share of the budget";
    case "interrupted":
      return "was interrupted";
  }
}
