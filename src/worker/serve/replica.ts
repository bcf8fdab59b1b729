import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { State } from "../../core/board/state.ts";
import { Failure } from "../../core/protocol/failure.ts";
import { guardUsersKeys } from "../../providers/start/extras.ts";
import { MemoryRecorder } from "../../store/journal/recorder.ts";
import { writeReplicaState } from "../../store/journal/replica-state.ts";
import { takeLock } from "../../store/lock/lock.ts";
import { loadSettings } from "../../store/settings.ts";
import { openWorkspace, type Workspace } from "../../store/workspace.ts";
import { listFolder } from "../../system/files/files.ts";
import type { Repo } from "../../system/git/repo.ts";
import { queued } from "../../system/queued.ts";
import type { Context } from "../../turns/context.ts";
import { contextOnDisk } from "../../turns/context.ts";
import { guardKeys } from "../../turns/keys.ts";
import type { RunEvent } from "../../turns/run-event.ts";
import { unpack } from "../file-transfer.ts";
import type { CheckPayload } from "../wire.ts";

/** What outlasts a job in the local state: the agent's session, and the files that its provider keeps. */
const LASTING = ["sessions", "agents"];

export interface Replica extends Pick<CheckPayload, "folder" | "files" | "keys"> {
  /** The folder to make it in. An agent always has the same. */
  home: string;
  state: State;
  repo: Repo;
  emit(event: RunEvent): void;
}

/**
 * Runs `work` on a replica of the workspace, built from a job's snapshot, so that the engine, the agent's tools and
 * `rounds` behave as on the run's machine. It has the job's state and no journal, so nothing is folded there.
 */
export function withReplica<T>(replica: Replica, work: (context: Context) => Promise<T>): Promise<T> {
  const { home, folder, files, state, repo, emit } = replica;
  guardKeys(replica.keys);
  guardUsersKeys();
  // Queue behind the agent's earlier turn, which the run has abandoned but which may still be ending.
  return queued(home, async () => {
    mkdirSync(home, { recursive: true });
    const workspace = openWorkspace(join(home, folder));
    clear(workspace);
    unpack(workspace, files);
    writeReplicaState(workspace, state);
    const settings = loadSettings(workspace);
    // With the lock held, the agent's commands see a live run and leave the folding to it.
    const locking = await takeLock(workspace, "run");
    if (locking.kind === "busy") throw new Failure(`${workspace.root} is held by process ${locking.holder.pid}`);
    try {
      return await work(contextOnDisk(workspace, new MemoryRecorder(state), settings, { repo, emit }));
    } finally {
      locking.release();
      clear(workspace);
    }
  });
}

function clear(workspace: Workspace): void {
  const below = (folder: string, kept: string[]): string[] =>
    listFolder(folder).flatMap(({ name }) => (kept.includes(name) ? [] : join(folder, name)));
  for (const path of [...below(workspace.root, [".local"]), ...below(workspace.local(), LASTING)])
    rmSync(path, { recursive: true, force: true });
}
