import { BOT, type MessageOf, USER } from "../../protocol/message/message.ts";
import type { Event } from "../event.ts";
import { day } from "../gates.ts";
import type { State } from "../state.ts";
import { liveTurnOf } from "../state.ts";
import { waitsIn } from "../waits.ts";
import { noteCheckpoint } from "./checkpoint.ts";
import { accept, type Decision, type Origin, refuse, turnOf } from "./decision.ts";

/** A headless turn is over when its process has gone. Any other `turn-end` hands in a turn that was taken by hand. */
export function endTurn(state: State, message: MessageOf<"turn-end">, origin: Origin): Decision {
  const { from, checkpoint, read = [], ref } = message;
  if (from === USER) return refuse("the user takes no turns. Name the agent with --as");
  const events = checkpoint ? noteCheckpoint(state, from, checkpoint, turnOf(state, from, origin)) : [];
  if (read.length > 0) events.push({ kind: "mail-read", by: from, ids: read });

  if (message.turn) return accept(...events);

  const open = liveTurnOf(state, from);
  if (open?.byHand) {
    const task = open.kind === "execute" ? open.task : undefined;
    return accept(...events, { kind: "turn-handed-in", id: open.id }, ...startTask(state, from, task, origin.at));
  }
  // The agent has a headless turn, which wrote this file directly and so without its turn id.
  if ([...state.turns.values()].some(({ agent, byHand }) => agent === from && !byHand)) return accept(...events);
  if (state.phase === 2 || state.phase === 4) events.push({ kind: "turn-taken-by-hand", agent: from, task: ref });
  return accept(...events, ...startTask(state, from, ref, origin.at));
}

/** Puts a pending task in progress, if it is this agent's and ready. */
export function startTask(state: State, agent: string, id: string | undefined, at: number): Event[] {
  const task = state.tasks.get(id ?? "");
  if (task?.status !== "pending" || task.assignee !== agent || !waitsIn(state).isReady(task)) return [];
  const set = { status: "in-progress", start: task.start ?? day(at) } as const;
  return [{ kind: "task-changed", id: task.id, by: BOT, set, quiet: true }];
}
