import { NO_SPEND } from "../../protocol/outcome.ts";
import { appendTranscript } from "../../providers/output/transcript.ts";
import { watchRooms } from "../../workspace/rooms/watch-rooms.ts";
import type { Context } from "../context.ts";
import { Bell, type Watch } from "../watch.ts";
import type { Conversation } from "./conversation.ts";
import { wordless } from "./conversation.ts";
import type { TurnJob } from "./job.ts";
import { transcriptPath } from "./launch.ts";

/** A `manual` agent's turn: a wait, with no time limit, for its `turn-end`. */
export async function awaitTurnEnd(context: Context, job: TurnJob, prompt: string): Promise<Conversation> {
  const { turn } = job;
  appendTranscript(transcriptPath(context.workspace, turn.id), [{ kind: "prompt", text: prompt }], (text) => text);
  context.note(`Waiting for ${turn.agent}. Read the turn with: rounds brief --as ${turn.agent}`);
  const bell = new Bell();
  const watch = watchNewMessages(context, bell.ring);
  job.ending.signal.addEventListener("abort", bell.ring);
  const ended = (): boolean => context.hasEnded(turn);
  try {
    while (!job.stopped && !ended()) {
      await bell.sleep(context.unsettledUntil);
      await context.look();
    }
  } finally {
    await watch.close();
  }
  const outcome = { kind: ended() ? "exited" : "interrupted" } as const;
  return wordless(outcome, { ...NO_SPEND, turns: 1, unpriced: 1 });
}

export const watchNewMessages = (context: Context, onChange: () => void): Watch =>
  watchRooms(context.workspace, (room, name) => context.arrivals.isSettled(context.state, room, name), onChange);
