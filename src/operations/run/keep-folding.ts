import { Bell } from "../../engine/watch.ts";
import { loadState } from "../../workspace/journal/history.ts";
import { Arrivals } from "../../workspace/rooms/arrivals.ts";
import { watchRooms } from "../../workspace/rooms/watch-rooms.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { type Folded, fold } from "../fold.ts";

/** Folds whenever a message arrives. It holds the lock only while it folds, so a run can start beside it. */
export async function keepFolding(
  workspace: Workspace,
  signal: AbortSignal,
  hear: (folded: Folded & { kind: "folded" }) => void,
): Promise<void> {
  const bell = new Bell();
  const arrivals = new Arrivals(workspace);
  let { state } = loadState(workspace);
  const watch = watchRooms(workspace, (room, name) => arrivals.isSettled(state, room, name), bell.ring);
  signal.addEventListener("abort", bell.ring);
  try {
    while (!signal.aborted) {
      const folded = await fold(workspace);
      if (folded.kind === "folded") {
        hear(folded);
        state = folded.state;
      }
      await bell.sleep(arrivals.scan(state).unsettledUntil);
    }
  } finally {
    await watch.close();
  }
}
