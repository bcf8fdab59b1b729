import { alert } from "../../core/board/event.ts";
import { type Feedback, workOf } from "../../core/board/state.ts";
import { Failure } from "../../core/protocol/failure.ts";
import { oneLine } from "../../core/protocol/text/plain-text.ts";
import { detectProject } from "../../system/detect/detect.ts";
import { heads } from "../../system/git/branches.ts";
import { type CommitOutcome, commitWork } from "../../system/git/commit-work.ts";
import { type Repo, resolveRef } from "../../system/git/repo.ts";
import { git } from "../../system/git/run.ts";
import { catchUp, markSetUp, openWorktree, type WorktreeOptions } from "../../system/git/worktree.ts";
import { runBotCommand } from "../bot-command.ts";
import type { Context } from "../context.ts";
import { remoteFor } from "../remote.ts";
import { carryInPlaceWork } from "./carry-in-place.ts";
import type { FolderKind } from "./work-folder.ts";

/** The agent's own worktree, on the task's branch. */
export const worktree: FolderKind = {
  async prepare(context, { agent, kind, task, place }, signal) {
    const { repo, name, goal } = isolation(context, task);
    if (kind === "review") return { cwd: await readyWorktree(context, { name: agent, from: name }, signal) };

    const resumed = workOf(context.state, task).changed !== undefined;
    const carried = await carryInPlaceWork(context, task, goal);
    const needed = [...(resumed ? [goal] : []), ...carried, ...(await landedElsewhere(context, task))];
    const options = { name: agent, branch: name, from: goal };
    let conflicts: string[] = [];
    if (needed.length > 0) {
      const { path } = await openWorktree(repo, { ...options, copy: context.settings.config.copy });
      for (const source of needed) if (conflicts.length === 0) ({ conflicts } = await catchUp(repo, path, source));
    }
    // Set-up comes after the merge, which may have changed a lockfile, and cannot run over conflict markers.
    const setUp = conflicts.length === 0 && !remoteFor(context, { agent, kind, place });
    const cwd = await readyWorktree(context, options, signal, setUp);
    return { cwd, before: await resolveRef(repo, name), conflicts };
  },

  async collect(context, turn, { cwd, before }, reported) {
    const { agent, task } = turn;
    const { repo, name } = isolation(context, task);
    // A hook may have refused the message, and the subject of the report is how the author words another.
    const refusedBefore = workOf(context.state, task).feedback?.source?.kind === "commit-hook";
    const subject = refusedBefore && context.sentIn(turn).find(({ type }) => type === "task-done")?.subject;
    const commit = await commitWork(repo, cwd, {
      message: `${subject ? `${oneLine(subject, 100)}\n\n` : ""}${commitMessage(context, task)}`,
      author: agent,
      hooks: reported,
      timeoutMs: context.settings.config.limits.turn_timeout,
    });
    if (commit.kind === "gone") {
      const text = `${agent}'s worktree was deleted during a turn on ${task}, with that turn's edits. Earlier turns' work is on ${name}.`;
      context.note(text);
      context.writer.commit([alert(agent, text)]);
    }
    const changed = commit.kind === "committed" || (await resolveRef(repo, name)) !== before;
    return { changed, files: commit.kind === "committed" ? commit.files : [], fault: commitFault(commit) };
  },
};

/** Commits a reported task's work in a folder that has its branch's files, under the commit hooks. */
export function commitReported(
  context: Context,
  task: string,
  folder: string,
  author: string,
  _signal: AbortSignal,
): Promise<CommitOutcome> {
  const timeoutMs = context.settings.config.limits.turn_timeout;
  return commitWork(needRepo(context), folder, {
    message: commitMessage(context, task),
    author,
    hooks: true,
    timeoutMs,
  });
}

/** The commits of the task's dependencies that its goal's branch lacks, as they landed on another goal's. */
async function landedElsewhere(context: Context, task: string): Promise<{ commit: string }[]> {
  const { repo, goal } = isolation(context, task);
  const { tasks } = context.state;
  const commits = (tasks.get(task)?.depends_on ?? []).flatMap((id) => tasks.get(id)?.commit ?? []);
  if (commits.length === 0) return [];
  const lacking = await git(repo.top, ["rev-list", "--ignore-missing", ...commits, "--not", heads(goal), "--"]);
  return commits.filter((commit) => lacking.includes(commit)).map((commit) => ({ commit }));
}

/** Opens a worktree, runs `setup` in it if it needs that (the config's, or else the detected one), and gives the project's folder in it. */
export async function readyWorktree(
  context: Context,
  options: Omit<WorktreeOptions, "copy">,
  signal: AbortSignal,
  setUp = true,
): Promise<string> {
  const { copy, setup: configured } = context.settings.config;
  const wanted = configured ?? (async (path: string) => (await detectProject(path)).setup);
  const { path, needsSetup, setup } = await openWorktree(needRepo(context), { ...options, copy, setup: wanted });
  if (!setup || !needsSetup || !setUp) return path;
  const label = `setup for ${options.name.replace(/^_/, "")}`;
  const { kind, output } = await runBotCommand(context, label, setup, path, signal, {}, { as: "setup" }).catch(
    async (error) => {
      await markSetUp(path, false);
      throw error;
    },
  );
  await markSetUp(path, kind === "passed");
  if (kind !== "passed") throw new SetupFailed(setup, path, output);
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

export function commitFault(commit: CommitOutcome): Feedback | undefined {
  switch (commit.kind) {
    case "hook-failed":
      return {
        cause: "a commit hook refused the work",
        source: { kind: "commit-hook" },
        evidence: `${commit.output}\n\n(The subject of your next report becomes the commit's.)`,
      };
    case "nested":
      return {
        cause: "these folders are git repositories of their own, so their files cannot be committed. Remove their .git",
        evidence: commit.folders.join("\n"),
      };
    case "unresolved":
      return { cause: "conflict markers are left", evidence: commit.files.join("\n") };
    case "gone":
      return { cause: "its worktree was deleted during the turn, with that turn's edits", evidence: "" };
    case "committed":
    case "unchanged":
      return undefined;
  }
}
