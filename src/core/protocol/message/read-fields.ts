import { MAX_INHERITED, MAX_MESSAGE_BYTES, TOO_LARGE } from "../limits.ts";
import { isNull, prose, token } from "../loose/given.ts";
import { Misread } from "../loose/misread.ts";
import { isName, readName } from "../names.ts";
import { taskFields } from "../task.ts";
import { cite, cleanLineEnds } from "../text/plain-text.ts";
import { didYouMean, wayOut } from "../text/suggest.ts";
import { readStatus } from "../values.ts";
import { batchList } from "./batch-list.ts";
import { type Context, readField } from "./field-readers.ts";
import { formatTime } from "./file-name.ts";
import { knownFields, type Pair } from "./known-fields.ts";
import { ALL, type Message, type MessageType, type Reading } from "./message.ts";
import {
  KEYS_OF_TYPE,
  MESSAGE_KEYS,
  MESSAGE_TYPES,
  messageKey,
  readMessageType,
  TYPES_WITH_REF,
} from "./message-keys.ts";
import { readBatch } from "./read-batch.ts";
import type { Warning } from "./warning.ts";
import { writeMessage } from "./write-message.ts";

/** What a file gives besides its header. */
export interface FileParts {
  body: string;
  sender?: string;
  at?: number;
}

/** A message given as values: a tool's arguments or a command's options. An unknown key is a fault. */
export function readFields(fields: Record<string, unknown>): Reading {
  const reading = readPairs(Object.entries(fields));
  if (reading.kind === "fault") return reading;
  const fits = new TextEncoder().encode(writeMessage(reading.message)).length <= MAX_MESSAGE_BYTES;
  return fits ? reading : fault(new Misread(TOO_LARGE), reading.message.from);
}

/** The reading of both files and values. */
export function readPairs(pairs: readonly Pair[], file?: FileParts): Reading {
  const warnings: Warning[] = [];
  const warn = (warning: Warning): void => void warnings.push(warning);
  let from = file?.sender;
  try {
    const named = pairs.find(([key]) => messageKey(key) === "from")?.[1];
    from = (named !== undefined && !isNull(named) && readName(token(named))) || from;
    const fields = knownFields(pairs, messageKey, (key) => {
      const hint = didYouMean(key, MESSAGE_KEYS);
      if (!file) throw new Misread(`${cite(key)} is not a field of a message.${hint}`);
      if (hint) warn({ kind: "unknown-field", field: key, of: "message", known: MESSAGE_KEYS });
    });
    if (!from) throw new Misread('it has no sender. Add "from: <name>".');
    if (!isName(from)) throw new Misread(`from: ${cite(from)} is not a name. Give the agent's name alone.`);
    const context = { type: typeOf(fields.get("type")), warn };
    const message = { type: context.type, from, ...readValues(fields, context), ...readBody(fields, context, file) };
    return { kind: "message", message: complete(message, fields, file), warnings };
  } catch (error) {
    return fault(error, from);
  }
}

export function fault(error: unknown, from: string | undefined): Reading & { kind: "fault" } {
  const line = error instanceof Misread && error.line ? `line ${error.line}: ` : "";
  const reason = line + (error as Error).message;
  return from && isName(from) ? { kind: "fault", reason, from } : { kind: "fault", reason };
}

function typeOf(value: unknown): MessageType {
  const word = value === undefined || isNull(value) ? "" : token(value);
  const type = readMessageType(word || "message");
  if (type) return type;
  throw new Misread(`type ${cite(word)} is not known.${wayOut(word, MESSAGE_TYPES)}`);
}

function readValues(fields: Map<string, unknown>, context: Context): Record<string, unknown> {
  const values: Record<string, unknown> = {};
  for (const [key, value] of fields) {
    if (key === "type" || key === "from") continue;
    if (!KEYS_OF_TYPE.get(context.type)?.has(key)) {
      if (!isIdle(key, value, fields)) context.warn({ kind: "unused-field", field: key, type: context.type });
    } else if (key !== "body" && key !== "tasks") {
      const read = readField(key, value, context);
      if (read !== undefined) values[key] = read;
    }
  }
  return values;
}

/** Whether a field that this message type lacks can be dropped without a warning. */
function isIdle(key: string, value: unknown, fields: Map<string, unknown>): boolean {
  if (isNull(value) || value === "" || (Array.isArray(value) && value.length === 0)) return true;
  if (key === "title") return !fields.has("subject");
  return key === "status" && (readStatus(token(value)) ?? "") === IMPLIED_STATUS[typeOf(fields.get("type"))];
}

const IMPLIED_STATUS: Partial<Record<MessageType, string>> = {
  "task-create": "pending",
  "task-claim": "in-progress",
  "task-done": "done",
};

function readBody(fields: Map<string, unknown>, context: Context, file?: FileParts): Record<string, unknown> {
  const given = String(readField("body", fields.get("body") ?? null, context) ?? "");
  const [kept, open] = file ? [given.trim(), file.body] : ["", cleanLineEnds(given)];
  const join = (text: string): string => [kept, text.trim()].filter(Boolean).join("\n\n");
  if (context.type !== "task-create") return { body: join(open) };
  const listed = readBatch(fields.get("tasks") ?? null, context, !file);
  const batch = listed ? undefined : batchList(open);
  const tasks = batch ? readBatch(batch.list, context, false) : listed;
  return tasks ? { body: join(batch?.prose ?? open), tasks } : { body: join(open) };
}

function complete(message: Record<string, unknown>, fields: Map<string, unknown>, file?: FileParts): Message {
  if (!(message.to as string[] | undefined)?.length) message.to = [ALL];
  if (message.time === undefined && file?.at !== undefined) message.time = formatTime(file.at);
  message.subject ??= prose(fields.get("title") ?? "");
  if (message.ref === undefined && TYPES_WITH_REF.includes(message.type)) {
    throw new Misread(`it needs a ref, such as "ref: ${message.type === "answer" ? "R" : "T"}-001".`);
  }
  if (Array.isArray(message.tasks)) refuseHeavyBatch(message, message.tasks.length);
  if (message.type === "task-review" && message.verdict === undefined) {
    throw new Misread('it needs "verdict: approve" or "verdict: changes".');
  }
  return message as Message;
}

/** Every item gets a copy of the header's task fields, so a file within the size limit could make a gigabyte of tasks. */
function refuseHeavyBatch(message: Record<string, unknown>, items: number): void {
  const inherited = JSON.stringify(Object.keys(taskFields).map((key) => message[key] ?? ""));
  if (inherited.length * items <= MAX_INHERITED) return;
  throw new Misread(
    `its header's fields, copied into ${items} tasks, come to over ${MAX_INHERITED / 2 ** 20} MiB. Put the long part in an attachment.`,
  );
}
