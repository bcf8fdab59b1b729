import { consultedOn } from "../../core/board/consulted.ts";
import { workOf } from "../../core/board/state.ts";
import type { Turn } from "../../core/board/turn.ts";
import { goalBranch } from "../../core/schedule/place.ts";
import { resolveRef } from "../../system/git/repo.ts";
import type { Context } from "../context.ts";
import { readyWorktree } from "./worktree.ts";

/** For a plan turn that is asked about work on a branch: a copy of that work, which the project's folder lacks. */
export async function consultationFolder(
  context: Context,
  turn: Turn,
  signal: AbortSignal,
): Promise<string | undefined> {
  const { repo } = context;
  if (!repo || turn.byHand) return undefined;
  const { state } = context.store.preview();
  for (const { id } of consultedOn(state, turn.agent)) {
    const { branch, root } = workOf(state, id);
    for (const from of [branch?.name, root && goalBranch(state, id)])
      if (from && (await resolveRef(repo, from)))
        return readyWorktree(context, { name: turn.agent, from }, signal, false);
  }
  return undefined;
}
