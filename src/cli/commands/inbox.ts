import type { Command } from "commander";
import { callerOf } from "../../api/caller.ts";
import { type MailMessage, messageNamed, readInbox, roomMessages } from "../../api/messages/mail.ts";
import { type OpenQuestion, openQuestions } from "../../api/messages/open-questions.ts";
import { type Lines, toned } from "../../api/text/lines.ts";
import { roomOf } from "../../core/protocol/message/file-name.ts";
import { USER } from "../../core/protocol/message/message.ts";
import { oneLine } from "../../core/protocol/text/plain-text.ts";
import { shellWords } from "../../core/protocol/text/shell-words.ts";
import { agentNamed } from "../../store/settings.ts";
import { readView } from "../../store/view.ts";
import { findWorkspace } from "../../store/workspace.ts";
import { AS_FLAG, count, JSON_FLAG } from "../options.ts";
import { indented } from "../show/table.ts";
import { report } from "../terminal.ts";

interface Flags {
  as?: string;
  mentions?: boolean;
  questions?: boolean;
  room?: string;
  last: number;
  json?: boolean;
}

export function register(program: Command): void {
  program
    .command("inbox")
    .description("print unread mail and open questions, a room's newest messages or one message")
    .argument("[message]", "a message's file, as <room>/<name>")
    .option(...AS_FLAG)
    .option("--mentions", "only the mail that names you")
    .option("--questions", "only the questions that are still open")
    .option("--room <room>", "that room's newest messages, read or not")
    .option("-n, --last <n>", "how many of them", count, 20)
    .option(...JSON_FLAG)
    .action(inbox);
}

async function inbox(file: string | undefined, flags: Flags): Promise<void> {
  const workspace = findWorkspace();
  const show = (messages: MailMessage[], none: string): Lines =>
    messages.length > 0 ? messages.flatMap(showLetter).slice(1) : [none];
  if (file || flags.room) {
    const messages = file ? [messageNamed(workspace, file)] : roomMessages(workspace, flags.room ?? "", flags.last);
    return report(flags, { messages }, () => show(messages, "No messages."));
  }
  const caller = callerOf(workspace, flags.as);
  const view = readView(workspace);
  if (caller.name !== USER) agentNamed(view.settings, caller.name);
  const questions = openQuestions(view.preview.state, caller.name);
  const listed = questions.flatMap((question) => showQuestion(question, caller.name));
  if (flags.questions) return report(flags, { questions }, () => (listed.length > 0 ? listed : "No open questions."));
  const messages = await readInbox(view, caller, flags.mentions);
  report(flags, { messages, questions }, () => [
    ...show(messages, "No unread mail."),
    ...(listed.length > 0 ? ["", toned("strong", "Open questions"), ...listed] : []),
  ]);
}

function showQuestion({ kind, id, from, to, subject }: OpenQuestion, reader: string): Lines {
  const as = reader === USER ? [] : ["--as", reader];
  const answer = {
    message: `${shellWords(["rounds", "send", ...as, "--to", from, "--set", `reply_to=${id}`])} --subject "your answer"`,
    request: `rounds answer ${id} "your answer"`,
    proposal: `rounds approve ${id}, or rounds reject ${id} "why"`,
  };
  return [
    oneLine(`${from} asks ${to.join(", ")}${kind === "message" ? "" : ` (${id})`}: ${subject}`),
    to.includes(reader) && `  ${oneLine(answer[kind])}`,
  ];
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
