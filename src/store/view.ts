import { type Fold, type Posted, planFold } from "../core/board/fold.ts";
import type { State } from "../core/board/state.ts";
import { loadState } from "./journal/history.ts";
import { refuseRewound } from "./journal/mirror.ts";
import { Arrivals } from "./rooms/arrivals.ts";
import { unseenByListings } from "./rooms/listings.ts";
import { loadSettings, type Settings } from "./settings.ts";
import type { Workspace } from "./workspace.ts";

/** A read-only view of a workspace. */
export interface View {
  workspace: Workspace;
  settings: Settings;
  /** What the bot has folded. */
  state: State;
  /** The state after folding the remaining messages too. */
  preview: Fold;
}

export function readView(workspace: Workspace): View {
  refuseRewound(workspace);
  const settings = loadSettings(workspace);
  const { state, posted } = readUnfolded(workspace);
  return { workspace, settings, state, preview: planFold(state, settings.team, posted, Date.now()) };
}

/** What the bot has folded, and the messages that it has yet to. */
export function readUnfolded(workspace: Workspace): { state: State; posted: Posted[] } {
  const snapshot = loadState(workspace);
  const { posted } = new Arrivals(workspace).scan(snapshot.state, unseenByListings(workspace, snapshot));
  return { state: snapshot.state, posted };
}
