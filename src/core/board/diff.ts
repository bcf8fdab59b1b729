import { renderBoard, renderTasks } from "./render.ts";
import type { State } from "./state.ts";

const FILE = "tasks/board.yaml";
/** Fewer lines than a task has, but enough to show the id of a task whose status changed. */
const CONTEXT = 12;

/** How a round changed `board.yaml`, as a unified diff. */
export async function diffBoards(before: State, after: State, round: number): Promise<string> {
  const [old, now] = [[...before.tasks.values()], [...after.tasks.values()]];
  const differing = old.findIndex((task, n) => renderTasks([task]) !== renderTasks(now.slice(n, n + 1)));
  // Most changes are to the newest tasks. The unchanged ones before them are left out, except for one at either end.
  const skipped = old.slice(1, Math.max(1, (differing < 0 ? old.length : differing) - 1));
  const without = (state: State): string => {
    const tasks = new Map(state.tasks);
    for (const { id } of skipped) tasks.delete(id);
    return renderBoard({ ...state, tasks });
  };
  const [from, to] = [without(before), without(after)];
  if (from === to) return "";

  const { structuredPatch, formatPatch, FILE_HEADERS_ONLY } = await import("diff");
  const patch = structuredPatch(`a/${FILE}`, `b/${FILE}`, from, to, `before round ${round}`, `after round ${round}`, {
    context: CONTEXT,
  });
  const lines = renderTasks(skipped).split("\n").length - 2;
  for (const hunk of patch.hunks.filter(({ oldStart }) => oldStart > 1)) {
    hunk.oldStart += lines;
    hunk.newStart += lines;
  }
  return formatPatch(patch, FILE_HEADERS_ONLY);
}
