import { alert } from "../../core/board/event.ts";
import { gatesOf, mustMend } from "../../core/board/gates.ts";
import { workOf } from "../../core/board/state.ts";
import { checksIn } from "../../core/protocol/gate.ts";
import { USER } from "../../core/protocol/message/message.ts";
import { runCheck, type Target } from "../../engine/gates/check.ts";
import { fingerprint } from "../../system/git/fingerprint.ts";
import { changedFiles, keepSpan, snapshot, snapshotCommit } from "../../system/git/snapshot.ts";
import type { Context } from "../context.ts";
import type { Collected, FolderKind } from "./work-folder.ts";

/** The project's own folder. */
export const inPlace: FolderKind = {
  async prepare(context, { kind, task, byHand }, signal) {
    const cwd = context.workspace.project;
    if (kind !== "execute") return { cwd };
    // `rounds brief` must answer at once, and runs none of the project's commands.
    if (!byHand || context.state.run) await noteFailingChecks(context, task, signal);
    return { cwd, before: await projectTree(context) };
  },
  collect: (context, { task }, { before = "" }) => changesSince(context, task, before),
};

/** Stands for the content of the project's files: a git tree, or without git a hash. */
export const projectTree = ({ repo, workspace }: Context): Promise<string> =>
  repo ? snapshot(repo) : fingerprint(workspace.project, workspace.root);

/** The project's folder as it is now, for a check. `before` is the snapshot that the task began from. */
export async function projectTarget(context: Context, before?: string): Promise<Target> {
  const { repo, workspace } = context;
  const tree = await projectTree(context);
  const open = async () => ({ cwd: workspace.project, base: repo && (await snapshotCommit(repo, before ?? tree)) });
  return { tree, since: before === tree ? undefined : before, open };
}

export async function changesSince(context: Context, task: string, before: string): Promise<Collected> {
  const { repo } = context;
  const span = { before, after: await projectTree(context) };
  if (span.after === before || !repo) return { changed: span.after !== before, files: [] };
  const [files] = await Promise.all([changedFiles(repo, span), keepSpan(repo, task, span)]);
  return { changed: true, span, files };
}

/** Runs a task's checks before its first turn, so that what was already broken is not blamed on it. */
export async function noteFailingChecks(context: Context, id: string, signal: AbortSignal): Promise<void> {
  const task = context.state.tasks.get(id);
  const checks = task ? checksIn(gatesOf(context.state, task)).filter((check) => !mustMend(task, check)) : [];
  if (checks.length === 0 || workOf(context.state, id).changed !== undefined) return;
  const target = await projectTarget(context);
  const failing: string[] = [];
  for (const check of checks) {
    if ((await runCheck(context, check, target, { signal, baseline: true })).verdict === "failed") failing.push(check);
  }
  if (failing.length === 0) return;
  const known = (check: string): boolean =>
    [...context.state.tasks.values()].some(
      ({ id, status }) => status !== "done" && workOf(context.state, id).failedBefore?.includes(check),
    );
  const news = failing.filter((check) => !known(check)).map((check) => alert(USER, alreadyFails(check, id)));
  context.writer.commit([{ kind: "baseline-failed", id, checks: failing }, ...news]);
}

export const alreadyFails = (check: string, task: string): string =>
  `The check ${check} already fails without any work on ${task}, so its failure costs that task no attempt.`;
