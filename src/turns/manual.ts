import { NO_SPEND } from "../core/protocol/outcome.ts";
import { appendTranscript } from "../providers/output/transcript.ts";
import { watchRooms } from "../store/rooms/watch-rooms.ts";
import type { Context } from "./context.ts";
import type { Conversation } from "./conversation.ts";
import { emptyResult } from "./conversation.ts";
import type { TurnJob } from "./job.ts";
import { transcriptPath } from "./launch.ts";
import { Wakeup, type Watch } from "./watch.ts";

/** A `manual` agent's turn: a wait, with no time limit, for its `turn-end`. */
export async function awaitTurnEnd(context: Context, job: TurnJob, prompt: string): Promise<Conversation> {
  const { turn } = job;
  appendTranscript(transcriptPath(context.workspace, turn.id), [{ kind: "prompt", text: prompt }], (text) => text);
  context.note(`Waiting for ${turn.agent}. Read the turn with: rounds brief --as ${turn.agent}`);
  const wakeup = new Wakeup();
  const watch = watchNewMessages(context, wakeup.notify);
  job.ending.signal.addEventListener("abort", wakeup.notify);
  const ended = (): boolean => context.hasEnded(turn);
  try {
    while (!job.stopped && !ended()) {
      await wakeup.sleep(context.unsettledUntil);
      await context.refresh();
    }
  } finally {
    await watch.close();
  }
  const outcome = { kind: ended() ? "exited" : "interrupted" } as const;
  return emptyResult(outcome, { ...NO_SPEND, turns: 1, unpriced: 1 });
}

export const watchNewMessages = (context: Context, onChange: () => void): Watch =>
  watchRooms(context.workspace, (room, name) => context.arrivals.isSettled(context.state, room, name), onChange);
