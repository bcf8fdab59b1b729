import { GATE_FORMS, readGate } from "../gate.ts";
import { MAX_WORD_LENGTH } from "../limits.ts";
import { data, isNull, listed, prose, record, token, tokens } from "../loose/given.ts";
import { Misread } from "../loose/misread.ts";
import { leavesFolder, meansNone, readName } from "../names.ts";
import { PRIORITIES, STATUSES, TASK_TYPES } from "../task.ts";
import { readDate } from "../text/dates.ts";
import { cite } from "../text/plain-text.ts";
import { wayOut } from "../text/suggest.ts";
import { type Vocabulary, vocabulary } from "../text/words.ts";
import { readPriority, readRef, readStatus, readTaskType } from "../values.ts";
import { readTime } from "./file-name.ts";
import { ALL, MEMORY_TOPICS, type MessageType } from "./message.ts";
import type { Warning } from "./warning.ts";

export interface Context {
  type: MessageType;
  warn(warning: Warning): void;
}

/** Returns the value in canonical form, or undefined to omit the field. Throws `Misread` to refuse it. */
type Reader = (value: unknown, context: Context, key: string) => unknown;

/** One field of a message or of a batch's item. */
export function readField(key: string, value: unknown, context: Context): unknown {
  if (isNull(value) && !KEEPS_NULL.includes(key)) return undefined;
  try {
    const read = (READERS[key] ?? prose)(value, context, key);
    const long = WORD_KEYS.includes(key) && [read].flat().find((word) => String(word).length > MAX_WORD_LENGTH);
    if (long) throw new Misread(`${cite(String(long))} is longer than ${MAX_WORD_LENGTH} characters.`);
    return read;
  } catch (error) {
    throw error instanceof Misread ? new Misread(`${key}: ${error.message}`) : error;
  }
}

const KEEPS_NULL = ["assignee", "due", "result", "subject", "title"];
const WORD_KEYS = ["to", "cc", "mentions", "assignee", "ref", "key", "parent", "depends_on", "gates", "waive"];
const APPROVALS = "approved accept accepted yes ok lgtm pass 승인";

const optional: Reader = (value) => token(value) || undefined;
const ref: Reader = (value) => (meansNone(token(value)) ? undefined : readRef(token(value)));
const names: Reader = (value) => unique(words(value).map(readName).filter(Boolean));

const review = choice(
  ["approve", "changes"],
  vocabulary(["approve", "changes"], {
    approve: APPROVALS,
    changes: "requestchanges changesrequested reject rejected",
  }),
);
const decision = choice(
  ["approve", "reject", "revise"],
  vocabulary(["approve", "reject", "revise"], { approve: APPROVALS, reject: "rejected deny denied no" }),
);

const READERS: Record<string, Reader> = {
  to: (value) => unique(words(value).map((name) => readName(name).replace(/^everyone$/, ALL))).filter(Boolean),
  cc: names,
  mentions: names,
  time: (value) => readTime(token(value)),
  title: (value) => (value === null ? undefined : prose(value)),
  ref,
  parent: (value) => (meansNone(token(value)) ? "" : readRef(token(value))),
  depends_on: (value) => unique(tokens(value).flatMap(splitIds).map(readRef)),
  key,
  reply_to: optional,
  back_to: optional,
  turn: optional,
  with: optional,
  signature: optional,
  read: tokens,
  sources: tokens,
  merge: tokens,
  attachments: paths,
  inputs: paths,
  outputs: paths,
  assignee,
  due,
  gates,
  waive: gates,
  status: choice(STATUSES, readStatus),
  verdict: (value, context, name) => (context.type === "answer" ? decision : review)(value, context, name),
  priority: choice(PRIORITIES, readPriority, "warn"),
  task_type: choice(TASK_TYPES, readTaskType, "warn"),
  topic: choice(
    MEMORY_TOPICS,
    vocabulary(MEMORY_TOPICS, { preferences: "preference", decisions: "decision", corrections: "correction" }),
  ),
  result: data,
  result_schema: record,
  proposal: record,
};

function choice(choices: readonly string[], read: Vocabulary<string>, unknown: "refuse" | "warn" = "refuse"): Reader {
  return (value, { warn }, name) => {
    const word = token(value);
    const meant = read(word);
    if (meant !== undefined || word === "") return meant;
    if (unknown === "refuse") throw new Misread(`${cite(word)} is not known.${wayOut(word, choices)}`);
    warn({ kind: "unknown-value", field: name, value: word, known: choices });
    return undefined;
  };
}

function key(value: unknown): string | undefined {
  const name = token(value);
  if (!/^[TR]-\d+$/.test(readRef(name))) return name || undefined;
  throw new Misread(`${cite(name)} would be taken for the id ${readRef(name)}. Use a word, such as "api".`);
}

function assignee(value: unknown): string {
  const [name = "", ...others] = words(value);
  if (others.length === 0) return meansNone(name) ? "" : readName(name);
  throw new Misread(`${cite([name, ...others].join(" "))} is more than one name. A task has one assignee.`);
}

function due(value: unknown, { warn }: Context): string | undefined {
  const text = token(value);
  const day = meansNone(text) ? "" : readDate(text);
  if (day === undefined) warn({ kind: "unreadable-date", value: text });
  return day;
}

function gates(value: unknown): string[] {
  return tokens(value).map((text) => {
    const gate = readGate(text);
    if (gate === undefined) throw new Misread(`${cite(text)} is not a gate. Write ${GATE_FORMS}.`);
    return gate;
  });
}

function paths(value: unknown): string[] {
  const found = tokens(value);
  const outside = found.find(leavesFolder);
  if (outside === undefined) return found;
  throw new Misread(`${cite(outside)} reaches outside its folder. Use a relative path without "..".`);
}

/** Names may also be set apart by spaces, semicolons or "and". */
function words(value: unknown): string[] {
  const all = tokens(value).flatMap((text) => text.split(/[\s;,]+/).filter(Boolean));
  return all.length < 3 || listed(value) ? all : all.filter((word) => word !== "and" && word !== "&");
}

/** `T-001 T-002` is two ids, while a key may hold spaces. */
function splitIds(text: string): string[] {
  const parts = text.split(/[\s;]+/).filter((part) => part !== "and");
  return parts.every((part) => /^T-\d+$/.test(readRef(part))) ? parts : [text];
}

const unique = (texts: string[]): string[] => [...new Set(texts)];
