import { type Feedback, workOf } from "../../board/state.ts";
import { type Repo, resolveRef } from "../../git/repo.ts";
import { type Commit, catchUp, commitWork, markSetUp, openWorktree, type WorktreeOptions } from "../../git/worktree.ts";
import { Failure } from "../../protocol/failure.ts";
import { oneLine } from "../../protocol/plain-text.ts";
import { runBotCommand } from "../check.ts";
import type { Context } from "../context.ts";
import type { SiteKind } from "./site.ts";

/** The agent's own worktree, on the task's branch. */
export const worktree: SiteKind = {
  async prepare(context, { agent, kind, task }, signal) {
    const { repo, name, goal } = isolation(context, task);
    if (kind === "review") return { cwd: await readyWorktree(context, { name: agent, from: name }, signal) };

    const { state } = context;
    const resumed = workOf(state, task).changed !== undefined;
    const goals = (state.tasks.get(task)?.depends_on ?? []).flatMap((id) => workOf(state, id).branch?.goal ?? []);
    const needed = [...new Set([...(resumed ? [goal] : []), ...goals.filter((other) => other !== goal)])];
    const options = { name: agent, branch: name, from: goal };
    let conflicts: string[] = [];
    if (needed.length > 0) {
      const { path } = await openWorktree(repo, { ...options, copy: context.setup.config.copy });
      for (const branch of needed) {
        if (conflicts.length === 0 && (await resolveRef(repo, branch)))
          ({ conflicts } = await catchUp(repo, path, branch));
      }
    }
    // Set-up comes after the merge, which may have changed a lockfile, and cannot run over conflict markers.
    const cwd = await readyWorktree(context, options, signal, conflicts.length === 0);
    return { cwd, before: await resolveRef(repo, name), conflicts };
  },

  async collect(context, { agent, task }, { cwd, before }, reported) {
    const { repo, name } = isolation(context, task);
    const commit = await commitWork(repo, cwd, {
      message: commitMessage(context, task),
      author: agent,
      hooks: reported,
    });
    const changed = commit.kind === "committed" || (await resolveRef(repo, name)) !== before;
    return { changed, files: commit.kind === "committed" ? commit.files : [], fault: faultOf(commit) };
  },
};

/** Opens a worktree, runs the config's `setup` in it if it needs that, and gives the project's folder in it. */
export async function readyWorktree(
  context: Context,
  options: Omit<WorktreeOptions, "copy">,
  signal: AbortSignal,
  setUp = true,
): Promise<string> {
  const { copy, setup } = context.setup.config;
  const { path, needsSetup } = await openWorktree(needRepo(context), { ...options, copy });
  if (!setup || !needsSetup || !setUp) return path;
  const { kind, output } = await runBotCommand(
    context,
    `setup for ${options.name.replace(/^_/, "")}`,
    setup,
    path,
    signal,
  );
  if (kind !== "passed") throw new SetupFailed(setup, path, output);
  await markSetUp(path);
  return path;
}

export class SetupFailed extends Failure {
  constructor(
    line: string,
    path: string,
    readonly output: string,
  ) {
    super(`bot/config.yaml: setup (${line}) failed in ${path}. Mend it and run again.\n${output}`.trim());
  }
}

export function isolation(context: Context, task: string): { repo: Repo; name: string; goal: string } {
  const { branch } = workOf(context.state, task);
  if (!branch) throw new Error(`${task} has no branch`);
  return { repo: needRepo(context), ...branch };
}

export const commitMessage = ({ state }: Context, task: string): string =>
  `${task}: ${oneLine(state.tasks.get(task)?.title ?? "", 64)}`;

function needRepo({ repo, workspace }: Context): Repo {
  if (repo) return repo;
  throw new Failure(
    `${workspace.project} has work on branches, but is no longer a git repository. Put its .git folder back.`,
  );
}

function faultOf(commit: Commit): Feedback | undefined {
  switch (commit.kind) {
    case "hook-failed":
      return { cause: "a commit hook refused the work", evidence: commit.output };
    case "unresolved":
      return { cause: "conflict markers are left", evidence: commit.files.join("\n") };
    case "gone":
      return { cause: "its worktree was deleted during the turn, with that turn's edits", evidence: "" };
    case "committed":
    case "unchanged":
      return undefined;
  }
}
