import type { Head } from "../../system/git/places.ts";
import { resolveHead } from "../../system/git/refs.ts";
import { snapshotCommit } from "../../system/git/snapshot.ts";
import { queued } from "../../system/queued.ts";
import type { CommandContext } from "../bot-command.ts";
import type { Context } from "../context.ts";
import { needRepo } from "./isolation.ts";
import { openThrowaway } from "./throwaway.ts";
import { readyWorktree } from "./worktree.ts";

/** Files that a check can run on. */
export interface Subject {
  /** A git tree or, without git, a hash of the files. */
  tree: string;
  /** Set for a commit in a clean folder that the bot makes. Only there is a pass cached, or a worker used. */
  code?: { commit: string; base: string };
  /** Names the folder, in which one command runs at a time. */
  folder: string;
  /** Only called if something has to run. `base` is the commit that a check gets as `ROUNDS_BASE`. */
  open(): Promise<{ cwd: string; base?: string }>;
}

export const PROJECT_FOLDER = "project";

/** `slot` picks a folder that no other task's gates are using. */
export interface Opening<C extends CommandContext = Context> {
  context: C;
  slot: number;
  signal: AbortSignal;
}

/**
 * `ref` names a commit, or is one whose tree is known. A variant of the tree `builtFrom` keeps its build output, which
 * one check may have made for the next.
 */
export async function commitSubject(
  { context, slot, signal }: Opening<CommandContext>,
  ref: string | Head,
  base?: string,
  builtFrom?: string,
): Promise<Required<Subject>> {
  const { commit, tree } = typeof ref === "string" ? await resolveHead(needRepo(context), ref) : ref;
  const code = { commit, base: base ?? commit };
  const folder = `_checks-${slot}`;
  const open = async () => ({
    cwd: await readyWorktree(context, { name: folder, from: { commit, tree }, builtFrom }, signal),
    base: code.base,
  });
  return { tree, code, folder, open };
}

/** The project's own folder as it is now, which is `tree`. `before` is the snapshot that the task began from. */
export function projectSubject({ repo, workspace }: Context, tree: string, before?: string): Subject {
  const open = async () => ({ cwd: workspace.project, base: repo && (await snapshotCommit(repo, before ?? tree)) });
  return { tree, folder: PROJECT_FOLDER, open };
}

/** A snapshot of the project's folder, in a throwaway copy. */
export function snapshotSubject({ context, slot, signal }: Opening, tree: string, before = tree): Subject {
  const folder = `_copy-${slot}`;
  const open = async () => ({
    cwd: await openThrowaway(context, { name: folder }, tree, signal),
    base: await snapshotCommit(needRepo(context), before),
  });
  return { tree, folder, open };
}

/**
 * Runs when a check slot is free. Checks may share a port or a database, so they run one at a time unless the config
 * allows more, and never two in one folder.
 */
export function whenFree<T>(
  { workspace, settings }: CommandContext,
  { folder }: Subject,
  work: () => Promise<T>,
): Promise<T> {
  return queued(`checks ${workspace.root} ${settings.config.parallel_checks === 1 ? "" : folder}`, work);
}
