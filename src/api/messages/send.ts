import { isUtf8 } from "node:buffer";
import { copyFileSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { Failure } from "../../core/protocol/failure.ts";
import { messageFileName } from "../../core/protocol/message/file-name.ts";
import { GENERAL, type Message, USER } from "../../core/protocol/message/message.ts";
import { readFields } from "../../core/protocol/message/read-fields.ts";
import { describeWarning, isOmission, type Warning } from "../../core/protocol/message/warning.ts";
import { roomFault } from "../../core/protocol/names.ts";
import { folderInside } from "../../store/inside.ts";
import { sendControl } from "../../store/lock/control.ts";
import { nextStamp, post, postAt } from "../../store/rooms/rooms.ts";
import type { Workspace } from "../../store/workspace.ts";
import { MASK, redact, redactData } from "../../system/secrets/redact.ts";
import { isSecretFile } from "../../system/secrets/secret-files.ts";
import type { Caller } from "../caller.ts";
import { completeProposal } from "../team/proposal.ts";
import { roomFor } from "./room-name.ts";
import { type Draft, tryOut } from "./trial.ts";

/** A message's unparsed fields, with its `room`. */
export type Fields = Record<string, unknown>;

export interface Sent {
  file: string;
  /** Warnings about the parts of it that were dropped. */
  warnings: string[];
}

export interface SendOptions {
  /** Files to copy into the room. */
  attach?: string[];
  /** Refuse the message if any part of it would be dropped. For senders who can correct it at once. */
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
  return { file, warnings: draft.warnings.map(describeWarning) };
}

export type Vetted = Draft & { warnings: Warning[] };

/**
 * Parses the messages and dry-runs them. Throws one `Failure` that lists every fault. With `whole`, a part that would be
 * left out is a fault too.
 */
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
  const omissions = ({ warnings }: Vetted): string => warnings.filter(isOmission).map(describeWarning).join("; ");
  refuseAny(vetted.map((draft, n) => trials[n]?.refused ?? (whole ? omissions(draft) : undefined)));
  return vetted;
}

/** Tells the live run to refresh. While it waits on its turns, it does not watch for other messages. */
export function announce(workspace: Workspace, caller: Caller): void {
  if (!caller.turn) sendControl(workspace, { kind: "refresh" });
}

function draftOf(workspace: Workspace, caller: Caller, { room: named, ...fields }: Fields): Vetted | string {
  const room = roomFor(workspace, caller.name, String(named ?? "").trim() || GENERAL);
  const own = Object.entries(fields).filter(
    ([key, value]) => value !== undefined && !/^(from|turn|with|signature)$/i.test(key.trim()),
  );
  const masked = redactData(Object.fromEntries(own));
  const redacted = JSON.stringify(masked) !== JSON.stringify(Object.fromEntries(own));
  const reading = readFields({ ...masked, from: caller.name });
  if (reading.kind === "fault") return reading.reason;
  const message: Message = { ...reading.message, turn: caller.turn };
  if (message.type === "request" && message.proposal) message.proposal = completeProposal(workspace, message.proposal);
  const needsProof =
    message.type === "task-review" || (message.from === USER && !["message", "task-create"].includes(message.type));
  const warnings: Warning[] = redacted
    ? [...reading.warnings, { kind: "secret-masked", mask: MASK }]
    : reading.warnings;
  return roomFault(room) ?? { room, message, signed: caller.vouched && needsProof, warnings };
}

function postWithAttachments(
  workspace: Workspace,
  { room, message, signed, warnings }: Vetted,
  files: string[],
): string {
  const missing = files.find((file) => !statSync(file, { throwIfNoEntry: false })?.isFile());
  if (missing) throw new Failure(`Nothing was posted. ${missing} is not a file.`);
  const secret = files.find(isSecretFile);
  if (secret)
    throw new Failure(
      `Nothing was posted. ${secret} is a file of secrets, and attachments are committed with the project. Name its path instead.`,
    );
  const names = files.map((file) => basename(file));
  if (new Set(names).size < names.length)
    throw new Failure("Nothing was posted. Two attachments have the same name: rename one.");
  for (;;) {
    const at = nextStamp();
    const folder = `attachments/${messageFileName(at, message.from).slice(0, -3)}`;
    mkdirSync(folderInside(workspace, `chatrooms/${room}/attachments`), { recursive: true });
    if (!mkdirSync(workspace.path("chatrooms", room, folder), { recursive: true })) continue;
    for (const file of files)
      if (copyRedacted(file, workspace.path("chatrooms", room, folder, basename(file))))
        warnings.push({ kind: "secret-masked", mask: MASK, attachment: basename(file) });
    const attachments = [...(message.attachments ?? []), ...names.map((name) => `${folder}/${name}`)];
    const posted = postAt(workspace, room, { ...message, attachments }, at, signed);
    if (posted) return posted;
  }
}

/** True if the copy differs. A file that is not text, or too large to hold as one string, is copied as it is. */
function copyRedacted(from: string, to: string): boolean {
  const bytes = statSync(from).size < 2 ** 28 ? readFileSync(from) : undefined;
  const text = bytes && isUtf8(bytes) ? bytes.toString() : "";
  const masked = redact(text);
  if (masked === text) copyFileSync(from, to);
  else writeFileSync(to, masked);
  return masked !== text;
}
