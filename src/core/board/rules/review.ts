import type { Gate } from "../../protocol/gate.ts";
import { reviewGate } from "../../protocol/gate.ts";
import { type MessageOf, USER } from "../../protocol/message/message.ts";
import { isPerson } from "../../protocol/settings/abilities.ts";
import type { Task } from "../../protocol/task.ts";
import { confirm, type Event } from "../event.ts";
import { giveBack, nextGate, sendBack } from "../gates.ts";
import { authorsOf } from "../parts.ts";
import { liveTurnOf, type State, workOf } from "../state.ts";
import { memberOf } from "../team.ts";
import { describeWait, waitsIn } from "../waits.ts";
import type { Feedback } from "../work.ts";
import { accept, type Decision, type Origin, refuse, taskOf } from "./decision.ts";

type Review = MessageOf<"task-review">;

export function review(state: State, message: Review, origin: Origin): Decision {
  const { from, verdict, subject, body } = message;
  const task = taskOf(state, message);
  if (typeof task === "string") return refuse(task);
  const gate = reviewGate(from);
  if (authorsOf(state, task.id).includes(from)) return refuse(`you worked on ${task.id}, so you cannot review it`);
  const next = nextGate(state, task);
  if (next?.name !== gate.name)
    return refuse(`${task.id} is not waiting for your review: it ${next ? `is at ${next.name}` : `is ${task.status}`}`);
  const wait = waitsIn(state).of(task);
  if (wait?.kind === "request") return refuse(`${task.id} ${describeWait(wait)}`);
  const fault = verdictFault(state, task, message, origin);
  if (fault) return refuse(fault);

  const findings = body || subject;
  return accept(
    ...judged(state, task, gate, from, verdict === "approve", `${from} asked for changes`, findings, message.concerns),
    confirm(from, `Your verdict on ${task.id} is recorded.`),
  );
}

/** The events of a verdict that a reviewer or the user gives. */
export function judged(
  state: State,
  task: Task,
  { name: gate }: Gate,
  by: string,
  passed: boolean,
  cause: string,
  evidence: string,
  concerns?: string,
): Event[] {
  const { id: report, tree } = workOf(state, task.id).report ?? {};
  const verdict = passed ? "passed" : "failed";
  const event: Event = { kind: "gate-judged", id: task.id, gate, by, verdict, evidence, concerns, report, tree };
  if (passed) return [event];
  const feedback: Feedback = { cause, evidence, source: { kind: "gate", gate } };
  // Attempts limit the agents' own retries, so the user's feedback costs none.
  return [event, ...(by === USER ? giveBack(task, feedback) : sendBack(state, task, feedback))];
}

/** Whether a verdict names, in its `reply_to`, another report than the one that the task has now. */
export const isStale = (state: State, id: string, seen?: string): boolean =>
  !!seen && !workOf(state, id).report?.id.endsWith(seen);

export const staleVerdict = (id: string): string =>
  `${id} has been reported again since, and a verdict holds only for what it saw`;

/** Why the verdict does not count: it must provably come from that reviewer, and be on the task's current report. */
function verdictFault(state: State, task: Task, message: Review, origin: Origin): string | undefined {
  const { report, authors = [] } = workOf(state, task.id);
  const { turn, signed, modifiedAt } = origin;
  const stale = staleVerdict(task.id);
  if (turn)
    return turn.report === report?.id ? undefined : turn.task === task.id ? stale : "it gets a review turn of its own";
  const open = liveTurnOf(state, message.from);
  const seen = message.reply_to ?? (open?.task === task.id ? open.report : undefined);
  if (isStale(state, task.id, seen)) return stale;
  if (signed) return undefined;

  const inAuthorsTurn = [...state.turns.values()].some(
    ({ agent, startedAt, end }) =>
      authors.includes(agent) && modifiedAt >= startedAt && modifiedAt <= (end?.at ?? modifiedAt),
  );
  if (isPerson(memberOf(state.team, message.from)) && !inAuthorsTurn) return undefined;
  return `nothing shows that ${message.from} wrote it. Give the verdict in a review turn, or with rounds send`;
}
