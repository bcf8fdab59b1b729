import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Posted } from "../../core/board/fold.ts";
import type { State } from "../../core/board/state.ts";
import { isMessageName } from "../../core/protocol/message/file-name.ts";
import { GENERAL } from "../../core/protocol/message/message.ts";
import type { Warning } from "../../core/protocol/message/warning.ts";
import type { Workspace } from "../workspace.ts";
import { isOwnWriting, openForWriting } from "./being-written.ts";
import { refuseForeign } from "./foreign-receipts.ts";
import { maskSecrets } from "./mask-secrets.ts";
import { listRooms, readPosted, unseenIn } from "./rooms.ts";

/**
 * A file that `rounds` did not write counts as complete once it is unmodified this long, or if it is known to have been
 * closed before this command began.
 */
const STILL_MS = 200;
/** The grace period before refusing a truncated file, or a message whose `turn-end` is missing. */
const GRACE_MS = 10_000;

const OWN_NAME = /^[\d-]{10}_\d{6}_\d{3}_/;

export interface Scan {
  posted: Posted[];
  /** The rooms that were listed and hold more than messages. */
  mixedRooms: string[];
  /** When to reread a file that was skipped as incomplete. */
  rescanAt?: number;
  /** When the last recently modified file will have been unmodified for `STILL_MS`. */
  stillAt?: number;
}

/** Finds the messages that are not in the journal. It caches what it has read, so a run's scans are cheap. */
export class Arrivals {
  private readonly seen = new Map<string, { length: number; names: Set<string> }>();
  private readonly masked = new Map<string, Warning>();

  constructor(private readonly workspace: Workspace) {}

  /** `unseen` is from a listing of every room, unless it is given. */
  scan(state: State, unseen = this.unseen(state)): Scan {
    const found = [...unseen, ...state.refused.keys()].flatMap((file) => readPosted(this.workspace, file) ?? []);
    refuseForeign(this.workspace, found);

    const others = unseen.map((file) => file.split("/")).filter(([, name = ""]) => !isMessageName(name));
    const scan: Scan = { posted: [], mixedRooms: [...new Set(others.map(([room = ""]) => room))] };
    const now = Date.now();
    let open: Set<string> | undefined;
    const handWritten = (posted: Posted): number => {
      open ??= openForWriting(this.workspace);
      if (open?.has(posted.file)) return GRACE_MS;
      // Compare hashes, as the writer may have finished between our read and the check for open files.
      const isLeft = open && posted.modifiedAt < performance.timeOrigin;
      return isLeft && readPosted(this.workspace, posted.file)?.hash === posted.hash ? 0 : STILL_MS;
    };
    for (const posted of found) {
      if (state.refused.get(posted.file) === posted.hash) continue;
      const orphan = this.isOrphan(posted);
      const isRecent = posted.modifiedAt <= now && now - posted.modifiedAt < GRACE_MS;
      const due = isRecent ? posted.modifiedAt + completionDelay(state, posted, orphan, handWritten) : now;
      if (due > now && due <= now + STILL_MS) scan.stillAt = Math.max(due, scan.stillAt ?? due);
      if (due > now) scan.rescanAt = Math.min(due, scan.rescanAt ?? due);
      else scan.posted.push(orphan ? refuseOrphan(posted) : posted);
    }
    return scan;
  }

  /** Like `scan`, but first waits briefly for files that were only just written. For the holder of the lock. */
  async scanComplete(current: () => State): Promise<Scan> {
    let scan = this.scan(current());
    if (scan.stillAt !== undefined) {
      await sleep(Math.max(0, scan.stillAt - Date.now()) + 2);
      scan = this.scan(current());
    }
    for (const [file, warning] of maskSecrets(this.workspace, scan.posted)) this.masked.set(file, warning);
    return { ...scan, posted: scan.posted.map((posted) => this.asMasked(posted)) };
  }

  private asMasked(found: Posted): Posted {
    const warning = this.masked.get(found.file);
    const posted = (warning && readPosted(this.workspace, found.file)) || found;
    const { reading } = posted;
    if (!warning || reading.kind !== "message") return posted;
    return { ...posted, reading: { ...reading, warnings: [...reading.warnings, warning] } };
  }

  /** Whether this file need not be read again. A refused one must be, as it may still be corrected. */
  isFolded(state: State, room: string, name: string): boolean {
    return this.seenIn(state, room).has(name) && !state.refused.has(`${room}/${name}`);
  }

  private unseen(state: State): string[] {
    return listRooms(this.workspace).flatMap((room) =>
      unseenIn(this.workspace, room, this.seenIn(state, room)).map((name) => `${room}/${name}`),
    );
  }

  private seenIn(state: State, room: string): Set<string> {
    const all = state.seen.get(room) ?? "";
    const known = this.seen.get(room);
    // The list shrinks only if the journal was rewound, and then the cache is dropped.
    const { length, names } = known && known.length <= all.length ? known : { length: 0, names: new Set<string>() };
    // Clone the names: as substrings, each would keep all of `all` in memory.
    if (all.length > length) for (const name of structuredClone(all.slice(length, -1).split("/"))) names.add(name);
    this.seen.set(room, { length: all.length, names });
    return names;
  }

  private isOrphan({ reading }: Posted): boolean {
    const marker = reading.kind === "message" && reading.message.with;
    return !!marker && !existsSync(this.workspace.path("chatrooms", GENERAL, marker));
  }
}

function completionDelay(
  state: State,
  posted: Posted,
  orphan: boolean,
  handWritten: (posted: Posted) => number,
): number {
  const { file, room, reading } = posted;
  if (reading.kind === "fault" && reading.partial) return GRACE_MS;
  if (orphan && reading.kind === "message") return state.turns.get(reading.message.turn ?? "")?.end ? 0 : GRACE_MS;
  if (OWN_NAME.test(file.slice(room.length + 1)) && isOwnWriting(posted)) return 0;
  return handWritten(posted);
}

function refuseOrphan(posted: Posted): Posted {
  const reason = "the end_turn that it belongs to was cut off, so none of that call's messages count. Send them again";
  return { ...posted, reading: { kind: "fault", reason } };
}
