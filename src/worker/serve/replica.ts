import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { State } from "../../core/board/state.ts";
import { Failure } from "../../core/protocol/failure.ts";
import { guardUsersKeys } from "../../providers/start/extras.ts";
import { writeCache } from "../../store/journal/cache.ts";
import { START } from "../../store/journal/journal.ts";
import { Writer } from "../../store/journal/writer.ts";
import { loadSettings } from "../../store/settings.ts";
import { JOURNAL, openWorkspace, type Workspace } from "../../store/workspace.ts";
import { listFolder, replaceFile } from "../../system/files/files.ts";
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
 * `rounds` behave as on the run's machine. Its journal is empty, its state is in the cache, and it is never folded.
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
    replaceFile(workspace.path(JOURNAL), "");
    unpack(workspace, files);
    writeCache(workspace, { state, position: START });
    const settings = loadSettings(workspace);
    const writer = await Writer.open(workspace, "run");
    if (!(writer instanceof Writer)) throw new Failure(`${workspace.root} is held by process ${writer.pid}`);
    try {
      return await work(contextOnDisk(writer, settings, { repo, emit }));
    } finally {
      writer.close();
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
