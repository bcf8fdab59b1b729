import { workOf } from "../../core/board/state.ts";
import { EXIT, Failure } from "../../core/protocol/failure.ts";
import { agentNamed } from "../../store/settings.ts";
import type { View } from "../../store/view.ts";
import { type Brief, brief } from "./brief.ts";
import { noteShown } from "./shown.ts";

/** The briefing for an agent that takes its turn by hand, which that turn begins with. */
export async function beginOwnTurn(view: View, agent: string): Promise<Brief> {
  const { workspace, settings } = view;
  const made = await brief(view, agent);
  const { kind, task } = made.turn;
  // For any other provider this may be the user, who only wants to see what the agent will be told.
  if (task && agentNamed(settings, agent).provider === "manual") {
    const obstacle = await (await import("./turn-obstacle.ts")).obstacleTo(view, made.turn, task);
    if (obstacle) throw new Failure(`${obstacle} Then read the turn with: rounds brief --as ${agent}`, EXIT.waiting);
  }
  noteShown(workspace, agent, { mail: made.shown, task });
  const inPlace = task && kind === "execute" && !workOf(view.preview.state, task).branch;
  if (inPlace) await (await import("./hand-work.ts")).beginHandWork(workspace, agent, task);
  return made;
}
