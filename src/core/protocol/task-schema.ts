import * as z from "zod/mini";
import { mapping, number, optional, text, texts } from "./schema-parts.ts";
import { PRIORITIES, PROOFS, STATUSES } from "./task.ts";

/**
 * A task as the board shows it. The keys up to `notes` come from system-agents-template; the rest appear only when set.
 */
export const taskSchema = z.object({
  id: text,
  title: text,
  goal: text,
  phase: text,
  type: text,
  priority: z.enum(PRIORITIES),
  created_by: text,
  assignee: text,
  start: z.nullable(text),
  due: z.nullable(text),
  done: z.nullable(text),
  status: z.enum(STATUSES),
  notes: z.nullable(text),
  depends_on: optional(texts),
  parent: optional(text),
  acceptance: optional(text),
  gates: optional(texts),
  result_schema: optional(mapping),
  inputs: optional(texts),
  outputs: optional(texts),
  workflow: optional(text),
  stage: optional(text),
  attempts: optional(number),
  /** Why the task is blocked. */
  blocked: optional(text),
  concerns: optional(text),
  result: optional(z.unknown()),
  commit: optional(text),
  /** How far the bot could prove a finished task. One that changed nothing has none. */
  proof: optional(z.enum(PROOFS)),
  /** Keys of an adopted board that `rounds` does not know. The board shows them as the task's own. */
  extra: optional(mapping),
});
export type Task = z.infer<typeof taskSchema>;
