import { workOf } from "../../core/board/state.ts";
import { Failure } from "../../core/protocol/failure.ts";
import type { Repo } from "../../system/git/repo.ts";
import type { Context } from "../context.ts";

/** An isolated task's branch, and the branch that it lands on. */
export function isolation(context: Context, task: string): { repo: Repo; name: string; goal: string } {
  const { branch } = workOf(context.state, task);
  if (!branch) throw new Error(`${task} has no branch`);
  return { repo: needRepo(context), ...branch };
}

export function needRepo({ repo, workspace }: Pick<Context, "repo" | "workspace">): Repo {
  if (repo) return repo;
  throw new Failure(
    `${workspace.project} has work on branches, but is no longer a git repository. Put its .git folder back.`,
  );
}
