import { readFileSync } from "node:fs";
import type { State } from "../../core/board/state.ts";
import { Failure } from "../../core/protocol/failure.ts";
import { ifPossible, replaceFile } from "../../system/files/files.ts";
import { REPLICA_STATE, type Workspace } from "../workspace.ts";
import { type Cached, decodeSnapshot, encodeSnapshot } from "./cache.ts";
import { START } from "./journal.ts";

/** Makes a folder a worker's replica. The agent's tools and commands, which are other processes, read the board from it. */
export function writeReplicaState(workspace: Workspace, state: State): void {
  replaceFile(workspace.path(REPLICA_STATE), encodeSnapshot({ state, position: START }));
}

export function readReplicaState(workspace: Workspace): Cached {
  const path = workspace.path(REPLICA_STATE);
  const snapshot = ifPossible(() => decodeSnapshot(readFileSync(path)));
  if (!snapshot) throw new Failure(`${path} is damaged, or another release of rounds wrote it. Restart the worker.`);
  return snapshot;
}
