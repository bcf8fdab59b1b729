import { alert } from "../../core/board/event.ts";
import { workOf } from "../../core/board/state.ts";
import { Failure } from "../../core/protocol/failure.ts";
import { oneLine } from "../../core/protocol/text/plain-text.ts";
import { detectProject } from "../../system/detect/detect.ts";
import { heads, ownRecord } from "../../system/git/branches.ts";
import { catchUp } from "../../system/git/catch-up.ts";
import { commitWork } from "../../system/git/commit-work.ts";
import { givePythonEnvironment, usersEnvironmentSuffices } from "../../system/git/folder/python-environment.ts";
import { headOf } from "../../system/git/places.ts";
import type { Repo } from "../../system/git/repo.ts";
import { git } from "../../system/git/run.ts";
import { asSigned } from "../../system/git/sign-goal.ts";
import { openWorktree, setUpWorktree, type WorktreeOptions } from "../../system/git/worktree.ts";
import type { Refusal } from "../../system/sandbox/refusal.ts";
import { redact } from "../../system/secrets/redact.ts";
import { type CommandContext, runBotCommand, Stopped } from "../bot-command.ts";
import type { Context } from "../context.ts";
import { remoteFor } from "../remote.ts";
import { carryInPlaceWork } from "./carry-in-place.ts";
import { isolation, needRepo } from "./isolation.ts";
import { commitFault, commitReported } from "./task-commit.ts";
import { isTaskFault, TaskFault } from "./task-fault.ts";
import type { FolderKind } from "./work-folder.ts";

/** The agent's own worktree, on the task's branch. */
export const worktree: FolderKind = {
  async prepare(context, { agent, kind, task, place }, signal) {
    const { repo, name, goal } = isolation(context, task);
    const resumed = workOf(context.state, task).changed !== undefined;
    const carried = await carryInPlaceWork(context, task, goal);
    const asked = (workOf(context.state, task).revisions?.at(-1)?.merge ?? []).map((commit) => ({ commit }));
    const needed = [...(resumed ? [goal] : []), ...asked, ...carried, ...(await landedElsewhere(context, task))];
    const options = { name: agent, branch: name, from: goal };
    let conflicts: string[] = [];
    if (needed.length > 0) {
      const { path } = await openWorktree(repo, { ...options, copy: context.settings.config.copy });
      for (const source of needed) if (conflicts.length === 0) ({ conflicts } = await catchUp(repo, path, source));
    }
    // Set-up comes after the merge, which may have changed a lockfile, and cannot run over conflict markers.
    const setUp = conflicts.length === 0 && !remoteFor(context, { agent, kind, place });
    let setupFailure: string | undefined;
    const cwd = await readyWorktree(context, options, signal, setUp).catch((error) => {
      if (!(error instanceof SetupFailed)) throw error;
      // The task's own work may have broken it, as a wrong lockfile does, and only its author can fix that.
      if (!workOf(context.state, task).changed) {
        // On the user's own commit it would fail for every task, so that ends the run.
        throw headOf(error.path) === ownRecord(repo, goal)?.base ? error : new TaskFault(error.message);
      }
      setupFailure = `$ ${error.line}\n${error.output}`;
      return error.path;
    });
    return { cwd, before: headOf(cwd), conflicts, setupFailure };
  },

  async collect(context, turn, { cwd, before }, reported, signal) {
    const { agent, task } = turn;
    const { repo, name } = isolation(context, task);
    const report = context.store.sentIn(turn).findLast(({ type }) => type === "task-done");
    const draft = { message: draftSubject(context, task), author: agent, hooks: false } as const;
    const commit = await (reported
      ? commitReported(context, task, cwd, agent, signal, report)
      : commitWork(repo, cwd, draft)
    ).catch((error) => {
      if (error instanceof Failure || isTaskFault(error)) return error;
      throw error;
    });
    // Stopping here is safe: the work is already on its branch, and the hooks run again before it lands.
    if (commit instanceof Stopped) return { changed: true, files: [] };
    if (commit instanceof Error)
      return {
        changed: true,
        files: [],
        fault: { cause: "its files could not be committed", evidence: redact(commit.message) },
      };
    if (commit.kind === "gone") {
      const text = `${agent}'s worktree was deleted during a turn on ${task}, with that turn's edits. Earlier turns' work is on ${name}.`;
      context.note(text);
      context.store.commit([alert(agent, text)]);
    }
    const changed = commit.kind === "committed" || (headOf(cwd) ?? before) !== before;
    return { changed, files: commit.kind === "committed" ? commit.files : [], fault: commitFault(commit) };
  },
};

const draftSubject = ({ state }: Context, task: string): string =>
  `${task}: ${oneLine(state.tasks.get(task)?.title ?? "", 64)}`;

/** The commits of the task's dependencies that its goal's branch lacks, as they landed on another goal's. */
async function landedElsewhere(context: Context, task: string): Promise<{ commit: string }[]> {
  const { repo, goal } = isolation(context, task);
  const { tasks } = context.state;
  const commits = (tasks.get(task)?.depends_on ?? [])
    .flatMap((id) => tasks.get(id)?.commit ?? [])
    .map((commit) => asSigned(repo, commit));
  if (commits.length === 0) return [];
  const lacking = await git(repo.top, ["rev-list", "--ignore-missing", ...commits, "--not", heads(goal), "--"]);
  return commits.filter((commit) => lacking.includes(commit)).map((commit) => ({ commit }));
}

/**
 * Opens a worktree, runs `setup` in it if it needs that (the config's, or else the detected one), and returns the
 * project's folder in it.
 */
export async function readyWorktree(
  context: CommandContext,
  options: Omit<WorktreeOptions, "copy">,
  signal: AbortSignal,
  setUp = true,
): Promise<string> {
  const { copy, setup: configured } = context.settings.config;
  const repo = needRepo(context);
  const wanted = configured ?? ((path: string) => detectSetupCommand(repo, path));
  const { path, needsSetup, setup } = await openWorktree(repo, { ...options, copy, setup: setUp ? wanted : undefined });
  const due = needsSetup ? setup : undefined;
  await givePythonEnvironment(repo, path, due);
  if (!due) return path;
  await setUpWorktree(repo, path, async () => {
    const label = `setup for ${userOf(options.name)}`;
    const { kind, output, refused } = await runBotCommand(context, label, due, path, signal, {}, { as: "setup" });
    if (kind !== "passed") throw new SetupFailed(due, path, output, refused);
  });
  await givePythonEnvironment(repo, path);
  return path;
}

/** Who a worktree is for, in the user's words. */
const userOf = (name: string): string =>
  name
    .replace(/^_review-/, "")
    .replace(/^_(checks|copy)\b.*/, "the checks")
    .replace(/^_inputs$/, "a task's inputs");

/** With pip, skip `setup` if the user's environment has all the dependencies: reusing it needs no network or time. */
async function detectSetupCommand(repo: Repo, path: string): Promise<string | undefined> {
  const { setup, tools } = await detectProject(path);
  return `${tools}` === "pip" && (await usersEnvironmentSuffices(repo, path)) ? undefined : setup;
}

export class SetupFailed extends Failure {
  constructor(
    readonly line: string,
    readonly path: string,
    readonly output: string,
    /** What the sandbox denied it. */
    readonly refused: Refusal[] = [],
  ) {
    super(`bot/config.yaml: setup (${line}) failed in ${path}. Mend it and run again.\n${output}`.trim());
  }
}
