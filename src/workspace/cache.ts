import { emptyState, type State } from "../board/state.ts";
import { version } from "../installation.ts";
import { readJson, replaceFile } from "./files.ts";
import { holds, type Position } from "./journal.ts";
import { JOURNAL, type Workspace } from "./workspace.ts";

/** The state at a place in the journal. */
export interface Snapshot {
  state: State;
  position: Position;
}

interface Stored {
  version: string;
  position: Position;
  state: Record<string, unknown>;
}

/** Nothing if there is no cache, or it is of another release or another journal. */
export function readCache(workspace: Workspace): Snapshot | undefined {
  const stored = readJson<Stored>(workspace.local("cache.json"));
  if (stored?.version !== version || !holds(workspace.path(JOURNAL), stored.position)) return undefined;
  const entries = Object.entries(emptyState()).map(([key, empty]) => {
    const value = stored.state[key] as [];
    return [key, empty instanceof Map ? new Map(value) : empty instanceof Set ? new Set(value) : value];
  });
  return { state: Object.fromEntries(entries) as State, position: stored.position };
}

/** A cache that cannot be written, on a full or read-only disk, only costs time. */
export function writeCache(workspace: Workspace, { state, position }: Snapshot): void {
  const plain = Object.entries(state).map(([key, value]) => [
    key,
    value instanceof Map || value instanceof Set ? [...value] : value,
  ]);
  try {
    replaceFile(workspace.local("cache.json"), JSON.stringify({ version, position, state: Object.fromEntries(plain) }));
  } catch {}
}
