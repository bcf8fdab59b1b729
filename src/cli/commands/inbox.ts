import type { Command } from "commander";
import { callerOf } from "../../api/caller.ts";
import { type MailMessage, messageNamed, readInbox, roomMessages } from "../../api/messages/mail.ts";
import { type Lines, toned } from "../../api/text/lines.ts";
import { roomOf } from "../../core/protocol/message/file-name.ts";
import { oneLine } from "../../core/protocol/text/plain-text.ts";
import { findWorkspace } from "../../store/workspace.ts";
import { AS_FLAG, count, JSON_FLAG } from "../options.ts";
import { indented } from "../show/table.ts";
import { report } from "../terminal.ts";

interface Flags {
  as?: string;
  mentions?: boolean;
  room?: string;
  last: number;
  json?: boolean;
}

export function register(program: Command): void {
  program
    .command("inbox")
    .description("print unread mail, a room's newest messages or one message")
    .argument("[message]", "a message's file, as <room>/<name>")
    .option(...AS_FLAG)
    .option("--mentions", "only the mail that names you")
    .option("--room <room>", "that room's newest messages, read or not")
    .option("-n, --last <n>", "how many of them", count, 20)
    .option(...JSON_FLAG)
    .action(async (name: string | undefined, flags: Flags) => {
      const workspace = findWorkspace();
      const messages = name
        ? [messageNamed(workspace, name)]
        : flags.room
          ? roomMessages(workspace, flags.room, flags.last)
          : await readInbox(workspace, callerOf(workspace, flags.as), flags.mentions);
      const none = flags.room ? "No messages." : "No unread mail.";
      report(flags, { messages }, () => (messages.length > 0 ? messages.flatMap(showLetter).slice(1) : none));
    });
}

function showLetter({ id, from, to, type, ref, time, subject, body, attachments = [] }: MailMessage): Lines {
  const about = [type !== "message" && type, ref, time, !id.includes("#") && id].filter(Boolean).join(", ");
  return [
    "",
    toned("strong", oneLine(`From ${from} to ${to.join(", ")} (${about})`)),
    indented([subject, body].filter(Boolean).join("\n"), "> "),
    ...attachments.map((path) => oneLine(`Attached: chatrooms/${roomOf(id)}/${path}`)),
  ];
}
