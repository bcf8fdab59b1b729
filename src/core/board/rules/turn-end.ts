import { BOT, type MessageOf, USER } from "../../protocol/message/message.ts";
import type { Event } from "../event.ts";
import { day } from "../gates.ts";
import type { State } from "../state.ts";
import { waitsIn } from "../waits.ts";
import { accept, type Decision, type Origin, refuse } from "./decision.ts";
import { keepCheckpoint } from "./memory.ts";

/** The engine closes its own turns. A `turn-end` without one is a turn taken by hand. */
export function endTurn(state: State, message: MessageOf<"turn-end">, origin: Origin): Decision {
  const { from, checkpoint, read = [], ref } = message;
  if (from === USER) return refuse("the user takes no turns. Name the agent with --as");
  const events: Event[] = checkpoint ? [keepCheckpoint(state.team, from, checkpoint)] : [];
  if (read.length > 0) events.push({ kind: "mail-read", by: from, ids: read });

  const closesManualTurn = [...state.turns.values()].some(
    ({ agent, startedAt, end }) =>
      agent === from && origin.modifiedAt >= startedAt && origin.modifiedAt <= (end?.at ?? Infinity),
  );
  if (!message.turn && !closesManualTurn && (state.phase === 2 || state.phase === 4)) {
    events.push({ kind: "turn-taken-by-hand", agent: from, task: ref });
  }
  if (!message.turn && !closesManualTurn) events.push(...begin(state, from, ref, origin.at));
  return accept(...events);
}

/** The engine starts a task along with its turn. By hand, the turn's end is the first that the bot hears of it. */
function begin(state: State, agent: string, id: string | undefined, at: number): Event[] {
  const task = state.tasks.get(id ?? "");
  if (task?.status !== "pending" || task.assignee !== agent || !waitsIn(state).isReady(task)) return [];
  const set = { status: "in-progress", start: task.start ?? day(at) } as const;
  return [{ kind: "task-changed", id: task.id, by: BOT, set, quiet: true }];
}
