import { closeSync, constants, fstatSync, lstatSync, opendirSync, openSync, readdirSync, readFileSync } from "node:fs";
import type { Posted } from "../../core/board/fold.ts";
import { Failure } from "../../core/protocol/failure.ts";
import { MAX_MESSAGE_BYTES } from "../../core/protocol/limits.ts";
import { formatTime, isMessageName, messageFileName, readFileName } from "../../core/protocol/message/file-name.ts";
import { GENERAL, type Message, type Reading } from "../../core/protocol/message/message.ts";
import { readMessage } from "../../core/protocol/message/read-message.ts";
import { writeMessage } from "../../core/protocol/message/write-message.ts";
import { isName, nameFault, roomFault } from "../../core/protocol/names.ts";
import { textDigest } from "../../system/files/digest.ts";
import { createFile, hasCode, ifThere, listFolder } from "../../system/files/files.ts";
import { backUpMessage } from "../backup.ts";
import { escapeFault, folderInside } from "../inside.ts";
import { refuseRewound } from "../journal/mirror.ts";
import type { Workspace } from "../workspace.ts";
import { isSigned, sign } from "./signature.ts";

/** One sender's timestamps are at least a millisecond apart, so a burst may run slightly ahead of the clock. */
const CLOCK_SLACK_MS = 5000;

/** `opendir` is slower to start than `readdir`, and takes half the time for each file, as it does not sort. */
const LARGE_ROOM = 200;

/** For the whole process, so that its messages sort in the order in which it posted them. */
let lastStamp = 0;

/**
 * `general` is listed first. A `turn-end` there is written last, so if it is seen, so are its turn's other messages.
 */
export function listRooms(workspace: Workspace): string[] {
  const rooms = listFolder(workspace.path("chatrooms")).filter(
    (entry) => entry.isDirectory() && !entry.name.startsWith("."),
  );
  return rooms.map(({ name }) => name).sort((a, b) => Number(b === GENERAL) - Number(a === GENERAL));
}

/** Everything in a room's folder, in no order. `isMessageName` says which are messages. */
export const listRoom = (workspace: Workspace, room: string): string[] =>
  ifThere(() => readdirSync(workspace.path("chatrooms", room))) ?? [];

/** What is in a room's folder besides the messages that were `seen`, in order. */
export function unseenIn(workspace: Workspace, room: string, seen: Set<string>): string[] {
  const isNew = (name: string): boolean => !seen.has(name);
  if (seen.size < LARGE_ROOM) return listRoom(workspace, room).filter(isNew).sort();
  const folder = ifThere(() => opendirSync(workspace.path("chatrooms", room), { bufferSize: 256 }));
  const names: string[] = [];
  try {
    for (let entry = folder?.readSync(); entry; entry = folder?.readSync())
      if (isNew(entry.name)) names.push(entry.name);
  } finally {
    folder?.closeSync();
  }
  return names.sort();
}

/** Reads `<room>/<name>`, or returns nothing if it is gone. */
export function readPosted(workspace: Workspace, file: string): Posted | undefined {
  const content = contentOf(workspace, file);
  if (!content) return undefined;

  const [room = "", name = ""] = file.split("/");
  const { bytes, modifiedAt } = content;
  const stamp = readFileName(name).at;
  const at = stamp !== undefined && stamp <= Date.now() + CLOCK_SLACK_MS ? stamp : Math.min(modifiedAt, Date.now());
  const reading: Reading =
    typeof bytes === "string" ? { kind: "fault", reason: bytes, unreadable: true } : readMessage(bytes, { name });
  const signed = reading.kind === "message" && isSigned(file, reading.message);
  return {
    file,
    room,
    at,
    modifiedAt,
    signed,
    reading: withoutLinkedAttachments(workspace, room, reading),
    hash: hashOf(content),
  };
}

/** The `hash` of `readPosted`, without parsing the message. */
export function hashOfPosted(workspace: Workspace, file: string): string | undefined {
  const content = contentOf(workspace, file);
  return content && hashOf(content);
}

export function readRoomMessage(workspace: Workspace, file: string): Message | undefined {
  // A room may have become a link since the message was folded.
  if (escapeFault(workspace, `chatrooms/${file}`)) return undefined;
  const reading = readPosted(workspace, file)?.reading;
  return reading?.kind === "message" ? reading.message : undefined;
}

/** A timestamp for a message's name, later than any that this process has used. */
export function nextStamp(): number {
  lastStamp = Math.max(Date.now(), lastStamp + 1);
  return lastStamp;
}

/** Writes a message under the first free name from now on, and returns its `<room>/<name>`. */
export function post(workspace: Workspace, room: string, message: Message, signed = false): string {
  for (;;) {
    const file = postAt(workspace, room, message, nextStamp(), signed);
    if (file) return file;
  }
}

/** Returns nothing if that name is taken. */
export function postAt(
  workspace: Workspace,
  room: string,
  message: Message,
  at: number,
  signed = false,
): string | undefined {
  const fault = roomFault(room) ?? (isName(message.from) ? undefined : nameFault(message.from));
  if (fault) throw new Failure(`${fault}.`);
  folderInside(workspace, `chatrooms/${room}`);
  // Refuse before posting: outside a turn the sender can repair the journal and retry, which must not post it twice.
  if (!message.turn) refuseRewound(workspace);
  const file = `${room}/${messageFileName(at, message.from)}`;
  const timed = { ...message, time: formatTime(at) };
  const text = writeMessage(signed ? sign(file, timed) : timed);
  if (!createFile(workspace.path("chatrooms", file), text, { sync: true })) return undefined;
  backUpMessage(workspace, file);
  return file;
}

function withoutLinkedAttachments(workspace: Workspace, room: string, reading: Reading): Reading {
  if (reading.kind !== "message" || !reading.message.attachments) return reading;
  const { message } = reading;
  const warnings = [...reading.warnings];
  const attachments = message.attachments?.filter((path) => {
    const fault = escapeFault(workspace, `chatrooms/${room}/${path}`);
    if (fault) warnings.push({ kind: "attachment-refused", reason: fault });
    return !fault;
  });
  return { ...reading, message: { ...message, attachments }, warnings };
}

/** If the file cannot be a message, `bytes` holds the reason instead. */
interface Content {
  bytes: Buffer | string;
  modifiedAt: number;
}

const hashOf = ({ bytes }: Content): string => textDigest(typeof bytes === "string" ? Buffer.from(bytes) : bytes);

function contentOf(workspace: Workspace, file: string): Content | undefined {
  const [room = "", name = "", ...deeper] = file.split("/");
  if (room.startsWith(".") || !isMessageName(name) || deeper.length > 0) return undefined;
  return ifThere(() => readContent(workspace.path("chatrooms", file)));
}

function readContent(path: string): Content {
  let fd: number;
  try {
    fd = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  } catch (error) {
    if (!hasCode(error, "ELOOP", "EACCES")) throw error;
    const bytes = hasCode(error, "ELOOP")
      ? "it is a link. Put the file itself in the room"
      : "it may not be read. Change its permissions";
    return { bytes, modifiedAt: Math.floor(lstatSync(path).mtimeMs) };
  }
  try {
    const stats = fstatSync(fd);
    const modifiedAt = Math.floor(stats.mtimeMs);
    if (!stats.isFile()) return { bytes: "it is not a file", modifiedAt };
    if (stats.size <= MAX_MESSAGE_BYTES) return { bytes: readFileSync(fd), modifiedAt };
    return { bytes: `it is larger than ${MAX_MESSAGE_BYTES / 2 ** 20} MB. Put long text in an attachment`, modifiedAt };
  } finally {
    closeSync(fd);
  }
}
