import { liveTurns } from "../../board/state.ts";
import { findAgent } from "../../board/team.ts";
import { recoverFromTranscript } from "../../providers/output/transcript.ts";
import { endLeftovers } from "../../providers/process/supervise.ts";
import type { Context } from "../context.ts";
import { endBotCommands } from "../gates/check.ts";
import { siteOf } from "../sites/site.ts";
import { closeTurn } from "../turn/close-turn.ts";
import { wordless } from "../turn/conversation.ts";
import { launchFor, transcriptPath } from "../turn/launch.ts";
import { keepSession } from "../turn/sessions.ts";

/** Closes the turns that a killed run left open, with what they had spent, sent and changed. */
export async function recover(context: Context): Promise<void> {
  const { workspace, setup } = context;
  const turns = liveTurns(context.state);
  await Promise.all([...turns.map(({ id }) => endLeftovers(id)), context.state.run && endBotCommands(context)]);
  await context.look();
  const recalled = await Promise.all(turns.map((turn) => context.remote?.recall(turn)));
  for (const [n, turn] of turns.entries()) {
    const { spend, session } = recoverFromTranscript(transcriptPath(workspace, turn.id));
    if (session && spend.tokens > 0 && findAgent(setup.agents, turn.agent)) {
      keepSession(
        workspace,
        launchFor(workspace, setup, turn, siteOf(workspace, turn.id)?.cwd ?? workspace.project, ""),
        session,
      );
    }
    const conversation = wordless({ kind: "interrupted" }, spend);
    await closeTurn(context, turn, recalled[n] ?? conversation, "rounds itself was stopped");
  }
}
