import { emptyState, type State } from "../board/state.ts";
import { version } from "../installation.ts";
import { readText, replaceFile } from "./files.ts";
import { holds, type Position } from "./journal.ts";
import { JOURNAL, type Workspace } from "./workspace.ts";

/** The state at a place in the journal. */
export interface Snapshot {
  state: State;
  position: Position;
}

/** Where a cache stands in the journal, and how long it is. */
export interface CacheMark {
  offset: number;
  size: number;
}

export const NO_CACHE: CacheMark = { offset: 0, size: 0 };

/** The newest state, or the state at the start of a recent round. */
type CacheName = "cache" | "round-start";

export type Cached = Snapshot & { mark: CacheMark };

export function readCache(workspace: Workspace): Snapshot | undefined {
  const cached = openCache(workspace, "cache");
  return cached && { state: cached.state, position: cached.position };
}

/** Nothing if there is no cache, or it is damaged, or of another release or another journal. */
export function openCache(workspace: Workspace, name: CacheName): Cached | undefined {
  try {
    const text = readText(workspace.local(`${name}.json`)) ?? "{}";
    const stored = JSON.parse(text) as { version: string; position: Position; state: Record<string, []> };
    const { position } = stored;
    if (stored.version !== version || !holds(workspace.path(JOURNAL), position)) return undefined;
    const entries = Object.entries(emptyState()).map(([key, empty]) => {
      const value = stored.state[key];
      return [
        key,
        value && empty instanceof Map ? new Map(value) : value && empty instanceof Set ? new Set(value) : value,
      ];
    });
    if (entries.some(([, value]) => value === undefined)) return undefined;
    return { state: Object.fromEntries(entries), position, mark: { offset: position.offset, size: text.length } };
  } catch {
    return undefined;
  }
}

/**
 * Writes the cache again if it has fallen behind. Replaying a byte of journal takes several times as long as reading
 * a byte of cache, and writing the cache far longer, so a large cache may fall further behind than a small one.
 */
export function refreshCache(
  workspace: Workspace,
  name: CacheName,
  snapshot: Snapshot,
  mark: CacheMark,
  slack = 2048,
): CacheMark {
  const isFresh = snapshot.position.offset - mark.offset <= Math.max(slack, mark.size / 32);
  return isFresh ? mark : writeCache(workspace, snapshot, name);
}

/** A cache that cannot be written, on a full or read-only disk, only costs time. */
export function writeCache(workspace: Workspace, { state, position }: Snapshot, name: CacheName = "cache"): CacheMark {
  const plain = Object.entries(state).map(([key, value]) => [
    key,
    value instanceof Map || value instanceof Set ? [...value] : value,
  ]);
  const text = JSON.stringify({ version, position, state: Object.fromEntries(plain) });
  try {
    replaceFile(workspace.local(`${name}.json`), text);
  } catch {}
  return { offset: position.offset, size: text.length };
}
