import { copyFileSync, mkdirSync, statSync } from "node:fs";
import { basename } from "node:path";
import { Failure } from "../../core/protocol/failure.ts";
import { messageFileName } from "../../core/protocol/message/file-name.ts";
import { GENERAL, type Message, USER } from "../../core/protocol/message/message.ts";
import { readFields } from "../../core/protocol/message/read-fields.ts";
import { roomFault } from "../../core/protocol/names.ts";
import { folderInside } from "../../store/inside.ts";
import { sendControl } from "../../store/lock/control.ts";
import { nextStamp, post, postAt } from "../../store/rooms/rooms.ts";
import type { Workspace } from "../../store/workspace.ts";
import { redactor } from "../../system/secrets/redact.ts";
import type { Caller } from "../caller.ts";
import { completeProposal } from "../team/proposal.ts";
import { roomFor } from "./room-name.ts";
import { type Draft, tryOut } from "./trial.ts";

/** A message's fields as someone gave them, with its `room`. */
export type Fields = Record<string, unknown>;

export interface Sent {
  file: string;
  /** What was left out of it. */
  warnings: string[];
}

export interface SendOptions {
  /** Files to copy into the room. */
  attach?: string[];
  /** Refuse a message that would lose a part, for a sender who can correct it at once. */
  whole?: boolean;
}

/** Posts one message. What the bot would refuse is a `Failure`, and is not posted. */
export function send(
  workspace: Workspace,
  caller: Caller,
  fields: Fields,
  { attach = [], whole }: SendOptions = {},
): Sent {
  const [draft] = vet(workspace, caller, [fields], whole) as [Vetted];
  const file =
    attach.length > 0
      ? postWithAttachments(workspace, draft, attach)
      : post(workspace, draft.room, draft.message, draft.signed);
  announce(workspace, caller);
  return { file, warnings: draft.warnings };
}

export type Vetted = Draft & { warnings: string[] };

/** Reads and tries messages, and throws one `Failure` that names every fault. */
export function vet(workspace: Workspace, caller: Caller, list: Fields[], whole = false): Vetted[] {
  const label = (n: number, fault: string): string => (list.length > 1 ? `Message ${n + 1}: ${fault}` : fault);
  const refuseAny = (faults: (string | undefined)[]): void => {
    const named = faults.flatMap((fault, n) => (fault ? [label(n, fault.replace(/(?<![.?])$/, "."))] : []));
    if (named.length > 0)
      throw new Failure(
        `Nothing was posted. ${named.join(" ").replace(/^[a-z](?=\w* )/, (first) => first.toUpperCase())}`,
      );
  };
  const read = list.map((fields) => draftOf(workspace, caller, fields));
  refuseAny(read.map((draft) => (typeof draft === "string" ? draft : undefined)));
  const drafts = read as Vetted[];
  const trials = tryOut(workspace, caller, drafts);
  const vetted = drafts.map((draft, n) => ({
    ...draft,
    warnings: [...draft.warnings, ...(trials[n]?.warnings ?? [])],
  }));
  refuseAny(vetted.map(({ warnings }, n) => trials[n]?.refused ?? (whole ? warnings.join("; ") : undefined)));
  return vetted;
}

/** A live run that is waiting on its turns would not notice a message from outside them. */
export function announce(workspace: Workspace, caller: Caller): void {
  if (!caller.turn) sendControl(workspace, { kind: "refresh" });
}

function draftOf(workspace: Workspace, caller: Caller, { room: named, ...fields }: Fields): Vetted | string {
  const room = roomFor(workspace, caller.name, String(named ?? "").trim() || GENERAL);
  const own = Object.entries(fields).filter(
    ([key, value]) => value !== undefined && !/^(from|turn|with|signature)$/i.test(key.trim()),
  );
  const redact = redactor();
  const masked = JSON.parse(JSON.stringify(Object.fromEntries(own)), (_key, value) =>
    typeof value === "string" ? redact(value) : value,
  );
  const reading = readFields({ ...masked, from: caller.name });
  if (reading.kind === "fault") return reading.reason;
  const message: Message = { ...reading.message, turn: caller.turn };
  if (message.type === "request" && message.proposal) message.proposal = completeProposal(workspace, message.proposal);
  const needsProof =
    message.type === "task-review" || (message.from === USER && !["message", "task-create"].includes(message.type));
  return roomFault(room) ?? { room, message, signed: caller.vouched && needsProof, warnings: reading.warnings };
}

function postWithAttachments(workspace: Workspace, { room, message, signed }: Draft, files: string[]): string {
  const missing = files.find((file) => !statSync(file, { throwIfNoEntry: false })?.isFile());
  if (missing) throw new Failure(`Nothing was posted. ${missing} is not a file.`);
  const names = files.map((file) => basename(file));
  if (new Set(names).size < names.length)
    throw new Failure("Nothing was posted. Two attachments have the same name: rename one.");
  for (;;) {
    const at = nextStamp();
    const folder = `attachments/${messageFileName(at, message.from).slice(0, -3)}`;
    mkdirSync(folderInside(workspace, `chatrooms/${room}/attachments`), { recursive: true });
    if (!mkdirSync(workspace.path("chatrooms", room, folder), { recursive: true })) continue;
    for (const file of files) copyFileSync(file, workspace.path("chatrooms", room, folder, basename(file)));
    const attachments = [...(message.attachments ?? []), ...names.map((name) => `${folder}/${name}`)];
    const posted = postAt(workspace, room, { ...message, attachments }, at, signed);
    if (posted) return posted;
  }
}
