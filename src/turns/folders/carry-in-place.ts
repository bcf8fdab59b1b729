import { workOf } from "../../core/board/state.ts";
import { buildsOn } from "../../core/schedule/place.ts";
import { carryFiles } from "../../system/git/carry-files.ts";
import { changesBetween } from "../../system/git/objects.ts";
import type { Context } from "../context.ts";

/**
 * Puts on a goal's branch the work that a task builds on and that was done in the project's folder.
 * Returns the commit that the task has to merge itself, if that work conflicts with the goal's.
 */
export async function carryInPlaceWork(context: Context, task: string, goal: string): Promise<{ commit: string }[]> {
  const { repo, state } = context;
  if (!repo || ![...state.work.values()].some(({ spans }) => spans?.length)) return [];
  const spans = buildsOn(state, task).flatMap((id) => workOf(state, id).spans ?? []);
  // Another clone does not have the snapshots. There, whatever came through git is in the goal's first commit.
  const changes = await Promise.all(
    spans.map(({ before, after }) => changesBetween(repo, before, after).catch(() => [])),
  );
  const commit = await carryFiles(repo, goal, [...new Set(changes.flat().map(({ file }) => file))]);
  return commit ? [{ commit }] : [];
}
