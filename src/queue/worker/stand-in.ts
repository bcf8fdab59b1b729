import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { State } from "../../board/state.ts";
import { Context, type RunEvent } from "../../engine/context.ts";
import { guardKeys } from "../../engine/start/keys.ts";
import { queued } from "../../git/queued.ts";
import type { Repo } from "../../git/repo.ts";
import { Failure } from "../../protocol/failure.ts";
import { guardUsersKeys } from "../../providers/start/extras.ts";
import { listFolder, replaceFile } from "../../workspace/files/files.ts";
import { writeCache } from "../../workspace/journal/cache.ts";
import { START } from "../../workspace/journal/journal.ts";
import { Writer } from "../../workspace/journal/writer.ts";
import { readSetup } from "../../workspace/setup.ts";
import { JOURNAL, openWorkspace, type Workspace } from "../../workspace/workspace.ts";
import { unpack } from "../parcel.ts";
import type { CheckOrder } from "../wire.ts";

/** What outlasts a job in `.local`: the agent's session, and the files that its provider keeps. */
const LASTING = ["sessions", "agents"];

export interface StandIn extends Pick<CheckOrder, "folder" | "files" | "keys"> {
  /** The folder to make it in. An agent always has the same. */
  home: string;
  state: State;
  repo: Repo;
  emit(event: RunEvent): void;
}

/**
 * Runs `work` on a workspace made from a job's snapshot, so that the engine, the agent's tools and its `rounds` all work
 * as they do at home. Its journal is empty, and the state stands in the cache. Nothing in it is ever folded.
 */
export function withStandIn<T>(standIn: StandIn, work: (context: Context) => Promise<T>): Promise<T> {
  const { home, folder, files, state, repo, emit } = standIn;
  guardKeys(standIn.keys);
  guardUsersKeys();
  // An earlier turn of the agent's, which the run has given up, may still be ending.
  return queued(home, async () => {
    mkdirSync(home, { recursive: true });
    const workspace = openWorkspace(join(home, folder));
    clear(workspace);
    replaceFile(workspace.path(JOURNAL), "");
    unpack(workspace, files);
    writeCache(workspace, { state, position: START });
    const setup = readSetup(workspace);
    const writer = await Writer.open(workspace, "run");
    if (!(writer instanceof Writer)) throw new Failure(`${workspace.root} is held by process ${writer.pid}`);
    try {
      return await work(new Context(writer, setup, repo, emit));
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
