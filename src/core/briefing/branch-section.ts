import { changedParts } from "../board/parts.ts";
import { type State, workOf } from "../board/state.ts";
import type { Material } from "./material.ts";
import { quote, section } from "./quote.ts";

/** For work in a worktree: what becomes of it, and how to word the report that is its commit message. */
export function branchSection({ state, turn, commits, setupFailure }: Material): string {
  if (!commits) return "";
  const { conventional, examples } = commits;
  const form = conventional ? "as a Conventional Commit (`type(scope): summary`)" : "as the project words its own";
  const scope = hasEarlierCommit(state, turn.task ?? "")
    ? "all that has changed since the task was last finished, as the earlier work has its own commit"
    : "the task's whole change, also when it has come back";
  return section(
    "Your commit",
    `You need not commit: the files as you leave them become one commit. The subject and body of your \`task-done\` are its message, so describe ${scope}. Word the subject ${form}, in at most 72 characters, and say why in the body.`,
    examples.length > 0 && `Recent subjects:\n${quote(examples.join("\n"))}`,
    setupFailure && `Its set-up fails on your work so far, and has to pass:\n${quote(setupFailure)}`,
  );
}

/** A revised plan may have no commit of its own, when its subtasks made the whole change. */
function hasEarlierCommit(state: State, id: string): boolean {
  const { landed, revisions, summary } = workOf(state, id);
  return !!landed?.length || (!!revisions?.length && !!summary && changedParts(state, id).length > 0);
}
