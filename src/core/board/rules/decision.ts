import type { Warning } from "../../protocol/message/warning.ts";
import { isTaskId, type Task } from "../../protocol/task.ts";
import type { Event } from "../event.ts";
import { liveTurnOf, type Request, type State } from "../state.ts";
import type { Turn } from "../turn.ts";
import { statusOf } from "../waits.ts";

/** Where a message came from. */
export interface Origin {
  file: string;
  at: number;
  modifiedAt: number;
  signed: boolean;
  turn?: Turn;
}

/** `warnings` name the parts of an accepted message that were left out. */
export type Decision = { kind: "accepted"; events: Event[]; warnings: Warning[] } | { kind: "refused"; reason: string };

export const accept = (...events: Event[]): Decision => ({ kind: "accepted", events, warnings: [] });
export const refuse = (reason: string): Decision => ({ kind: "refused", reason });

/** The turn that a message was sent in. One from a turn by hand does not carry its id. */
export const turnOf = (state: State, sender: string, { turn }: Origin): Turn | undefined =>
  turn ?? liveTurnOf(state, sender);

/** Resolves a ref to a task id. It is either an id already, or a key that the sender gave a task. */
export const idOf = (state: State, ref: string, sender: string): string =>
  isTaskId(ref) ? ref : (state.keys.get(`${sender}:${ref}`) ?? ref);

/** The task on the board that a message is about, or why there is none. */
export function taskOf(state: State, { ref, from }: { ref: string; from: string }): Task | string {
  const id = idOf(state, ref, from);
  const status = isTaskId(id) && statusOf(state, id);
  return state.tasks.get(id) ?? (status ? `${id} is already ${status}, and archived` : `there is no task ${id}`);
}

/** The open request that an answer is for. `ref` is its id, or that of the task that waits for it. */
export const requestOf = (state: State, ref: string): Request | undefined =>
  [...state.requests.values()].find(({ id, task }) => id === ref || task === ref);
