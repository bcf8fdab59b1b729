import { readFileSync } from "node:fs";
import { emptyState, type State } from "../../core/board/state.ts";
import { version } from "../../installation.ts";
import { ifPossible, replaceCache } from "../../system/files/files.ts";
import { JOURNAL, type Workspace } from "../workspace.ts";
import { holds, type Position } from "./journal.ts";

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

/** A cache's first line. The names that each room has seen follow it as they are, since they are most of a long history. */
interface Stored {
  version: string;
  position: Position;
  state: Record<string, [string, string][]>;
  rooms: [room: string, bytes: number][];
}

const cachePath = (workspace: Workspace, name: CacheName): string => workspace.local(`${name}.json`);

/** Nothing if there is no cache, or it is damaged, or of another release or another journal. */
export function openCache(workspace: Workspace, name: CacheName): Cached | undefined {
  return ifPossible(() => {
    const cached = decodeSnapshot(readFileSync(cachePath(workspace, name)));
    return cached && holds(workspace.path(JOURNAL), cached.position) ? cached : undefined;
  });
}

/** Nothing if the bytes are incomplete, or another release wrote them. */
export function decodeSnapshot(bytes: Buffer): Cached | undefined {
  let at = bytes.indexOf("\n") + 1;
  const stored = JSON.parse(bytes.toString("utf8", 0, at)) as Stored;
  const { position } = stored;
  if (stored.version !== version) return undefined;
  stored.state.seen = stored.rooms.map(([room, size]) => {
    at += size;
    return [room, bytes.toString("utf8", at - size, at)];
  });
  if (at !== bytes.length) return undefined;
  const entries = Object.entries(emptyState()).map(([key, empty]) => {
    const value = stored.state[key];
    return [
      key,
      value && empty instanceof Map ? new Map(value) : value && empty instanceof Set ? new Set(value) : value,
    ];
  });
  if (entries.some(([, value]) => value === undefined)) return undefined;
  return { state: Object.fromEntries(entries), position, mark: { offset: position.offset, size: bytes.length } };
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

export function writeCache(workspace: Workspace, snapshot: Snapshot, name: CacheName = "cache"): CacheMark {
  const bytes = encodeSnapshot(snapshot);
  replaceCache(cachePath(workspace, name), bytes);
  return { offset: snapshot.position.offset, size: bytes.length };
}

export function encodeSnapshot({ state, position }: Snapshot): Buffer {
  const { seen, ...rest } = state;
  const plain = Object.entries(rest).map(([key, value]) => [
    key,
    value instanceof Map || value instanceof Set ? [...value] : value,
  ]);
  const rooms = [...seen].map(([room, names]) => [room, Buffer.byteLength(names)]);
  const head = JSON.stringify({ version, position, state: Object.fromEntries(plain), rooms });
  return Buffer.concat([`${head}\n`, ...seen.values()].map((text) => Buffer.from(text)));
}
