import { liveTurns } from "../../core/board/state.ts";
import { Failure } from "../../core/protocol/failure.ts";
import { loadState } from "../../store/journal/history.ts";
import { liveRun, takeLock } from "../../store/lock/lock.ts";
import type { Workspace } from "../../store/workspace.ts";
import { type CleanUp, cleanUp } from "../../system/git/clean-up.ts";
import { keptSnapshots, moveSnapshotsOutOfRefs, releaseSnapshots } from "../../system/git/kept-snapshots.ts";
import { theUser } from "../caller.ts";
import { fold } from "../fold.ts";
import { stop } from "../messages/verbs.ts";
import { repoOf } from "../repo.ts";
import type { Change } from "./changes.ts";
import { applyFileUpdate, type FileUpdate } from "./file-update.ts";
import { readGlobalSkills, readManifest } from "./manifest.ts";
import { planGlobalSkills, planProjectSkills, sparingOriginals } from "./skills.ts";

export interface Uninstalled extends CleanUp {
  /** The process of the run that was live. */
  run?: number;
  skills: Change[];
  /** The snapshots behind the diffs and the undo of work done in place. */
  refs: string[];
}

/**
 * Removes what `rounds` created outside the workspace, except for work that exists nowhere else. The workspace stays.
 */
export async function uninstall(workspace: Workspace, { dryRun = false } = {}): Promise<Uninstalled> {
  const run = liveRun(workspace)?.pid;
  if (dryRun) return { run, ...(await remove(workspace, true)) };
  theUser(workspace, "uninstall");
  await stop(workspace);
  // A killed run has left its turns open, and their work uncommitted.
  if (liveTurns(loadState(workspace).state).length > 0) await fold(workspace);
  const locking = await takeLock(workspace, "command");
  if (locking.kind === "busy")
    throw new Failure(`Process ${locking.holder.pid} is using the workspace. End it, and run this again.`);
  try {
    return { run, ...(await remove(workspace, false)) };
  } finally {
    locking.release();
  }
}

async function remove(workspace: Workspace, dryRun: boolean): Promise<Omit<Uninstalled, "run">> {
  const update = withoutSkills(workspace.root);
  const repo = await repoOf(workspace);
  const cleaned = repo ? await cleanUp(repo, { dryRun }) : { removed: [], kept: [] };
  if (repo && !dryRun) await moveSnapshotsOutOfRefs(repo);
  const refs = repo ? keptSnapshots(repo) : [];
  if (repo && !dryRun) releaseSnapshots(repo);
  if (!dryRun) applyFileUpdate(update);
  return { ...cleaned, refs, skills: update.changes };
}

function withoutSkills(root: string): FileUpdate {
  const manifest = readManifest(root);
  const project = planProjectSkills(root, new Map(), manifest.skills);
  const atHome = readGlobalSkills(root);
  const global = planGlobalSkills(new Map(), atHome ?? {}, "off");
  const changes = sparingOriginals(root, [...project.changes, ...global.changes]);
  return { root, changes, manifest: { ...manifest, skills: {} }, globalSkills: atHome && {} };
}
