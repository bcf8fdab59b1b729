import { alert, type Event } from "../../core/board/event.ts";
import type { Turn } from "../../core/board/turn.ts";
import { MAX_MESSAGE_BYTES, TOO_LARGE } from "../../core/protocol/limits.ts";
import { isMessageName, messageFileName } from "../../core/protocol/message/file-name.ts";
import { GENERAL, type Message } from "../../core/protocol/message/message.ts";
import { readMessage } from "../../core/protocol/message/read-message.ts";
import { describeWarning } from "../../core/protocol/message/warning.ts";
import { roomFault } from "../../core/protocol/names.ts";
import { oneLine } from "../../core/protocol/text/plain-text.ts";
import { faultOf } from "../../providers/start/probe.ts";
import { keepCheckpointNow } from "../../store/journal/outputs.ts";
import { nextStamp, post, postAt } from "../../store/rooms/rooms.ts";
import type { Workspace } from "../../store/workspace.ts";
import type { Context } from "../../turns/context.ts";
import { bytesOf, unpack } from "../file-transfer.ts";
import type { FileBundle } from "../wire.ts";

interface SentFile {
  room: string;
  name: string;
  message: Message;
  at: number;
}

/**
 * Posts the messages that a turn sent on its worker. Their headers are untrusted: each is posted as that agent in that
 * turn, unsigned, and under a new file name.
 */
export function postMail(context: Context, turn: Turn, files: FileBundle): void {
  const { workspace, state } = context;
  const notices: Event[] = [];
  const notify = (text: string): void => void notices.push(alert(turn.agent, oneLine(text, 600)));
  const messages = readSent(files, turn, notify);
  const nameOf = ({ at }: SentFile): string => messageFileName(at, turn.agent);
  // The `turn-end` is written last, and without it none of the others count.
  const end = messages.findLast(({ room, message }) => room === GENERAL && message.type === "turn-end");
  for (const sent of end ? [...messages.filter((other) => other !== end), end] : messages) {
    const { room, name, at, message } = sent;
    const answered = messages.find((other) =>
      [other.name, `${other.room}/${other.name}`].includes(message.reply_to ?? ""),
    );
    const own: Message = {
      ...message,
      turn: turn.id,
      signature: undefined,
      with: end && end !== sent ? nameOf(end) : undefined,
      reply_to: answered ? `${answered.room}/${nameOf(answered)}` : message.reply_to,
    };
    try {
      keepAttachments(workspace, sent, files);
      if (!postAt(workspace, room, own, at)) post(workspace, room, own);
    } catch (error) {
      notify(`${room}/${name} was refused: ${faultOf(error)}`);
    }
  }
  if (end?.message.type === "turn-end" && end.message.checkpoint)
    keepCheckpointNow(workspace, state.team, turn.agent, end.message.checkpoint);
  context.store.commit(notices);
}

function readSent(files: FileBundle, { agent }: Turn, notify: (text: string) => void): SentFile[] {
  const named = files.flatMap((file) => {
    const [top, room = "", name = "", ...deeper] = file.path.split("/");
    return top === "chatrooms" && isMessageName(name) && deeper.length === 0
      ? { room, name, bytes: bytesOf(file) }
      : [];
  });
  return named
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap(({ room, name, bytes }) => {
      const refuse = (reason: string): [] => {
        notify(`${room}/${name} was refused: ${reason}`);
        return [];
      };
      const fault = roomFault(room) ?? (bytes.length > MAX_MESSAGE_BYTES ? TOO_LARGE : undefined);
      const reading = fault ? ({ kind: "fault", reason: fault } as const) : readMessage(bytes, { name });
      if (reading.kind === "fault") return refuse(reading.reason);
      const { message, warnings } = reading;
      if (message.from !== agent) return refuse(`it was sent in ${agent}'s turn, so it cannot be from ${message.from}`);
      if (message.with && !named.some((other) => other.room === GENERAL && other.name === message.with))
        return refuse("the end_turn that it belongs to was cut off. Send it again");
      for (const warning of warnings) notify(`${room}/${name}: ${describeWarning(warning)}`);
      return { room, name, message, at: nextStamp() };
    });
}

/** Only what a message names, and only into its room's `attachments`. */
function keepAttachments(workspace: Workspace, { room, message }: SentFile, files: FileBundle): void {
  const named = (message.attachments ?? []).filter((path) => /^attachments(\/(?!\.git(\/|$))[^/]+)+$/i.test(path));
  const found = files.filter((file) => named.some((path) => file.path === `chatrooms/${room}/${path}`));
  unpack(
    workspace,
    found.map((file) => ({ ...file, executable: false })),
  );
}
