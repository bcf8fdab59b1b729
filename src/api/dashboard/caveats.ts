import { changedAnything } from "../../core/board/evidence.ts";
import { isGoal } from "../../core/board/parts.ts";
import { type State, workOf } from "../../core/board/state.ts";
import { concernsIn } from "../../core/proof/proof.ts";
import type { Task } from "../../core/protocol/task.ts";

export interface Caveats {
  /** Those of its agent and of its reviewers. */
  concerns: string[];
  /** It is a goal whose turns changed no file, whatever its report says. */
  changedNothing: boolean;
}

/** What the user should know beside a finished task's own summary. */
export function caveatsOf(state: State, { id, concerns }: Pick<Task, "id" | "concerns">): Caveats {
  const { evidence, changed } = workOf(state, id);
  const reviewers = evidence ? concernsIn(evidence).map((each) => each.concerns) : [];
  return {
    concerns: [...new Set([...(concerns ? [concerns] : []), ...reviewers])],
    changedNothing: isGoal(state, id) && changed === false && !changedAnything(state, id),
  };
}
