import { openTasks, workOf } from "../../core/board/state.ts";
import { firstFew } from "../../core/protocol/text/first-few.ts";
import { isIsolated } from "../../core/schedule/place.ts";
import { readView } from "../../store/view.ts";
import type { Workspace } from "../../store/workspace.ts";
import { repoOf } from "../repo.ts";
import { planRun } from "../run/plan.ts";
import type { RunRequest } from "../run/run.ts";
import type { StartPlan } from "../start/plan-start.ts";

const IDS_SHOWN = 5;

/** A task is finished where it began. This names the open ones for which that is not `place`, the place of new work. */
export async function workElsewhere(
  workspace: Workspace,
  request: RunRequest,
  place: StartPlan["place"]["kind"],
): Promise<string | undefined> {
  const { settings, preview } = readView(workspace);
  const { state } = preview;
  const plan = await planRun({ settings, state, repo: await repoOf(workspace) }, request);
  const isElsewhere = (id: string): boolean =>
    isIsolated(state, id, plan) ? place === "in-place" : place === "branch" && !!workOf(state, id).spans?.length;
  const ids = openTasks(state).flatMap(({ id }) => (isElsewhere(id) ? [id] : []));
  if (ids.length === 0) return undefined;
  const named = firstFew(ids, IDS_SHOWN, String).join(", ");
  return `${named}: ${place === "branch" ? "In the project's folder, where the work began" : "Still on a branch"}`;
}
