import { liveTurnOf } from "../../core/board/state.ts";
import { isPerson } from "../../core/protocol/settings/abilities.ts";
import { dueByHand, isStillDue } from "../../core/schedule/due-by-hand.ts";
import { loadState } from "../../store/journal/history.ts";
import { liveRun } from "../../store/lock/lock.ts";
import { agentNamed } from "../../store/settings.ts";
import { readView, type View } from "../../store/view.ts";
import type { Workspace } from "../../store/workspace.ts";
import { workFolderOf } from "../../turns/folders/work-folder.ts";
import type { Caller } from "../caller.ts";
import { foldAnywhere } from "../fold.ts";
import type { Brief } from "./brief.ts";
import { brief } from "./brief.ts";
import type { TurnEnding } from "./end-turn.ts";
import { endTurn } from "./end-turn.ts";
import { noteShown } from "./shown.ts";

/** Begins the turn that an agent takes with `brief` and `end-turn`, and returns its briefing. */
export async function beginOwnTurn(workspace: Workspace, agent: string): Promise<Brief> {
  let view = readView(workspace);
  // A live run takes a model's turns itself, so here the caller only wants to preview the briefing.
  const looksOn = !isPerson(agentNamed(view.settings, agent)) && !!liveRun(workspace);
  const hasTurn = liveTurnOf(view.state, agent) || dueByHand(view.preview.state, agent, []);
  if (hasTurn && !looksOn && !isUnderWay(view, agent)) {
    await (await import("./open-turn.ts")).openTurn(workspace, agent, "commands");
    view = readView(workspace);
  }
  const made = await brief(view, agent);
  noteShown(workspace, agent, { mail: made.shown, task: made.turn.task });
  return made;
}

/** Whether the agent only reads the briefing of its open turn again, which needs neither the lock nor a fold. */
function isUnderWay({ workspace, preview }: View, agent: string): boolean {
  const turn = liveTurnOf(preview.state, agent);
  if (turn?.byHand !== "commands" || !isStillDue(preview.state, turn)) return false;
  return !turn.task || !!workFolderOf(workspace, turn.id);
}

/** Ends a turn. One that was taken by hand has its work collected before this returns. */
export async function endOwnTurn(workspace: Workspace, caller: Caller, ending: TurnEnding): Promise<void> {
  endTurn(workspace, caller, ending);
  if (!caller.turn && liveTurnOf(loadState(workspace).state, caller.name)?.byHand) await foldAnywhere(workspace);
}
