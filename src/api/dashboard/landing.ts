import { Failure } from "../../core/protocol/failure.ts";
import type { Workspace } from "../../store/workspace.ts";
import { unlandedGoals } from "../../system/git/land-goal.ts";
import { repoOf } from "../fold.ts";
import { land, planLanding } from "../land/land.ts";

export async function waitingBranches(workspace: Workspace): Promise<string[]> {
  const repo = await repoOf(workspace);
  return repo ? unlandedGoals(repo) : [];
}

/** Merges a goal's branch, if its tip and its target are still those that the user was shown. */
export async function landShown(
  workspace: Workspace,
  shown: { goal: string; tip: string; target: string },
): Promise<string> {
  const plan = await planLanding(workspace, shown.goal);
  if (plan?.tip !== shown.tip || plan.target !== shown.target)
    throw new Failure(
      `Nothing was merged. ${shown.goal} or your branch has changed since it was shown. Look at it again.`,
    );
  return (await land(workspace, plan, { kind: "merge" })).commit;
}
