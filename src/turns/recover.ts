import { headlessTurns } from "../core/board/state.ts";
import { findAgent } from "../core/board/team.ts";
import { recoverFromTranscript } from "../providers/output/transcript.ts";
import { endLeftovers } from "../system/process/supervise.ts";
import { endBotCommands } from "./bot-command.ts";
import { closeTurn } from "./close-turn.ts";
import type { Context } from "./context.ts";
import { emptyResult } from "./conversation.ts";
import { workFolderOf } from "./folders/work-folder.ts";
import { launchFor, transcriptPath } from "./launch.ts";
import { keepSession } from "./sessions.ts";

/** Closes the turns that a killed run left open, with what they had spent, sent and changed. */
export async function recover(context: Context): Promise<void> {
  const { workspace, settings } = context;
  const turns = headlessTurns(context.state);
  await Promise.all([...turns.map(({ id }) => endLeftovers(id)), context.state.run && endBotCommands(context)]);
  await context.store.refresh();
  const recalled = await Promise.all(turns.map((turn) => context.remote?.recall(turn)));
  for (const [n, turn] of turns.entries()) {
    const { spend, session } = recoverFromTranscript(transcriptPath(workspace, turn.id));
    if (session && spend.tokens > 0 && findAgent(settings.agents, turn.agent)) {
      keepSession(
        workspace,
        launchFor(workspace, settings, turn, workFolderOf(workspace, turn.id)?.cwd ?? workspace.project, ""),
        session,
      );
    }
    const conversation = emptyResult({ kind: "interrupted" }, spend);
    // Skip the commit hooks here. They run later with the gates, where they can be interrupted.
    await closeTurn(context, turn, recalled[n] ?? conversation, "rounds itself was stopped", AbortSignal.abort());
  }
}
