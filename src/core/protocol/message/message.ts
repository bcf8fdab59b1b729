import * as z from "zod/mini";
import { newTaskSchema, STATUSES, taskFields } from "../task.ts";
import type { Warning } from "./warning.ts";

export const USER = "user";
export const BOT = "bot";
export const ALL = "all";
export const RESERVED_NAMES: readonly string[] = [USER, BOT, ALL];
export const GENERAL = "general";

export const MEMORY_TOPICS = ["preferences", "decisions", "corrections", "knowhow", "checkpoint"] as const;

const text = z.optional(z.string());
const list = z.optional(z.array(z.string()));

const envelope = {
  from: z.string(),
  /** Lower-case names without `@`. Never empty: `["all"]` when nobody is named. */
  to: z.array(z.string()),
  /** `YYYY-MM-DD HH:MM:SS UTC`. For readers only: order comes from the file's name. */
  time: text,
  subject: z.string(),
  body: z.string(),
  cc: list,
  mentions: list,
  /** The message that this answers, as `<room>/<file>` or `<file>`. */
  reply_to: text,
  /** A task id, a request id, or the `key` of a task that the sender has just created. */
  ref: text,
  /** Paths relative to the room. */
  attachments: list,
  /** The turn that it was sent in. The bot holds it until that turn is over. */
  turn: text,
  /** The file name of the `turn-end` in `general` that it was posted with. Without that file it does not count. */
  with: text,
  signature: text,
};

const about = { ...envelope, ref: z.string() };

export const messageSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("message"), ...envelope }),
  z.object({
    type: z.literal("task-create"),
    ...envelope,
    ...newTaskSchema.shape,
    /** A batch. The header's task fields are the defaults of its items. */
    tasks: z.optional(z.array(newTaskSchema)),
  }),
  z.object({ type: z.literal("task-claim"), ...about }),
  z.object({
    type: z.literal("task-update"),
    ...about,
    ...taskFields,
    status: z.optional(z.enum(STATUSES)),
    /** Gates that the user lets this task go without. */
    waive: list,
    /** An earlier stage of the task's workflow, whose work is wrong and is to be done again. */
    back_to: text,
  }),
  z.object({
    type: z.literal("task-done"),
    ...about,
    concerns: text,
    /** The choices that the agent made without asking, and that the user might have made otherwise. */
    decisions: text,
    result: z.optional(z.unknown()),
    /** Why the task removed, skipped or changed existing tests, or how they are run. */
    tests_changed: text,
    /** Why it is right that a check still fails, if a goal changed nothing or a stage names that check. */
    already_failing: text,
  }),
  z.object({
    type: z.literal("turn-end"),
    ...envelope,
    checkpoint: text,
    /** The messages that a turn taken by hand was shown, as `<room>/<file>`. */
    read: list,
  }),
  z.object({
    type: z.literal("task-review"),
    ...about,
    verdict: z.enum(["approve", "changes"]),
    concerns: text,
    back_to: text,
  }),
  z.object({ type: z.literal("request"), ...envelope, proposal: z.optional(z.record(z.string(), z.unknown())) }),
  z.object({
    type: z.literal("answer"),
    ...about,
    verdict: z.optional(z.enum(["approve", "reject", "revise"])),
    /** With `revise`: the comments and failed checks on GitHub that it comes from. */
    sources: list,
    /** With `revise`: commits to merge into the work first. */
    merge: list,
  }),
  z.object({ type: z.literal("memory"), ...envelope, topic: z.optional(z.enum(MEMORY_TOPICS)) }),
]);

export type Message = z.infer<typeof messageSchema>;
export type MessageType = Message["type"];
/** Whether agents are offered each type. `end_turn` writes the `turn-end` itself, and only the user answers. */
const OFFERED: Record<MessageType, boolean> = {
  message: true,
  "task-create": true,
  "task-claim": true,
  "task-update": true,
  "task-done": true,
  "task-review": true,
  request: true,
  memory: true,
  "turn-end": false,
  answer: false,
};
export const AGENT_MESSAGE_TYPES = (Object.keys(OFFERED) as MessageType[]).filter((type) => OFFERED[type]);

export type MessageOf<T extends MessageType> = Extract<Message, { type: T }>;

/** What reading gives: a message with what had to be left out of it, or the cause of its refusal. */
export type Reading =
  | { kind: "message"; message: Message; warnings: Warning[] }
  | {
      kind: "fault";
      reason: string;
      from?: string;
      /** The text may only be cut short, as a file still being written is. */
      partial?: boolean;
      /** The file gives no text: it is too large, not UTF-8, a link, or may not be read. */
      unreadable?: boolean;
    };

export const pairRoom = (a: string, b: string): string => [a, b].sort().join("-");

export const isReport = (message: Message): boolean =>
  message.type === "task-done" ||
  (message.type === "task-update" && (message.status === "done" || message.status === "in-review"));
