import { type MessageOf, USER } from "../../protocol/message.ts";
import type { Event } from "../event.ts";
import type { State } from "../state.ts";
import { accept, type Decision, type Origin, refuse } from "./decision.ts";
import { writeCheckpoint } from "./memory.ts";

/** The engine closes its own turns. A `turn-end` without one is a turn taken by hand. */
export function endTurn(state: State, message: MessageOf<"turn-end">, origin: Origin): Decision {
  const { from, checkpoint, read = [], ref } = message;
  if (from === USER) return refuse("the user takes no turns. Name the agent with --as");
  const events: Event[] = checkpoint ? [writeCheckpoint(state.team, from, checkpoint)] : [];
  if (read.length > 0) events.push({ kind: "mail-read", by: from, ids: read });

  const closesManualTurn = [...state.turns.values()].some(
    ({ agent, startedAt, end }) =>
      agent === from && origin.modifiedAt >= startedAt && origin.modifiedAt <= (end?.at ?? Infinity),
  );
  if (!message.turn && !closesManualTurn && (state.phase === 2 || state.phase === 4)) {
    events.push({ kind: "turn-taken-by-hand", agent: from, task: ref });
  }
  return accept(...events);
}
