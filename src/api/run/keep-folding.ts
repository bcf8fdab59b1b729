import { loadState } from "../../store/journal/history.ts";
import { Arrivals } from "../../store/rooms/arrivals.ts";
import { watchRooms } from "../../store/rooms/watch-rooms.ts";
import type { Workspace } from "../../store/workspace.ts";
import { Wakeup } from "../../turns/watch.ts";
import { type Folded, fold } from "../fold.ts";

/** Folds whenever a message arrives. It holds the lock only while it folds, so a run can start beside it. */
export async function keepFolding(
  workspace: Workspace,
  signal: AbortSignal,
  hear: (folded: Folded & { kind: "folded" }) => void,
): Promise<void> {
  const wakeup = new Wakeup();
  const arrivals = new Arrivals(workspace);
  let { state } = loadState(workspace);
  const watch = watchRooms(workspace, (room, name) => arrivals.isFolded(state, room, name), wakeup.notify);
  signal.addEventListener("abort", wakeup.notify);
  try {
    while (!signal.aborted) {
      const folded = await fold(workspace);
      if (folded.kind === "folded") {
        hear(folded);
        state = folded.state;
      }
      await wakeup.sleep(arrivals.scan(state).rescanAt);
    }
  } finally {
    await watch.close();
  }
}
