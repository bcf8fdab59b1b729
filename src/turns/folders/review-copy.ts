import { goalBranchOf } from "../../core/board/parts.ts";
import { workOf } from "../../core/board/state.ts";
import { heads } from "../../system/git/branches.ts";
import type { Context } from "../context.ts";
import { candidateOf } from "./branch-target.ts";
import { projectTree } from "./in-place.ts";
import { openThrowaway } from "./throwaway.ts";
import type { TaskTurn } from "./work-folder.ts";
import { readyWorktree } from "./worktree.ts";

/** A folder with the work under review, in which the reviewer may do anything. Nothing in it is ever kept. */
export async function reviewCopy(
  context: Context,
  { agent, task, byHand }: TaskTurn,
  signal: AbortSignal,
): Promise<string> {
  const { state, repo, workspace } = context;
  const folder = { name: `_review-${agent}`, forAgent: true };
  const goal = goalBranchOf(state, task);
  // No copy is made for a person who reviews in-place work, or without git.
  if (!goal)
    return repo && !byHand ? openThrowaway(context, folder, await projectTree(context), signal) : workspace.project;

  const candidate = await candidateOf(context, task, goal);
  const unmerged = candidate.kind !== "empty" && candidate.kind !== "landed" && workOf(state, task).branch?.name;
  const from = candidate.kind === "merged" ? candidate.commit : heads(unmerged || goal);
  return readyWorktree(context, { ...folder, from }, signal);
}
