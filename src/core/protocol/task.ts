import * as z from "zod/mini";

export type { Task } from "./task-schema.ts";

export const STATUSES = ["pending", "in-progress", "in-review", "blocked", "done", "cancelled"] as const;
export const PRIORITIES = ["high", "medium", "low"] as const;
export const TASK_TYPES = ["feature", "bug", "improvement", "docs"] as const;
export const PROOFS = ["verified", "flagged", "unverified"] as const;

export type Proof = (typeof PROOFS)[number];
export type Status = (typeof STATUSES)[number];
export type Priority = (typeof PRIORITIES)[number];

/** The task fields that a message may set. */
export const taskFields = {
  title: z.optional(z.string()),
  goal: z.optional(z.string()),
  phase: z.optional(z.string()),
  task_type: z.optional(z.enum(TASK_TYPES)),
  priority: z.optional(z.enum(PRIORITIES)),
  /** An agent's name, or "" for nobody. */
  assignee: z.optional(z.string()),
  /** YYYY-MM-DD, or "" for no date. */
  due: z.optional(z.string()),
  notes: z.optional(z.string()),
  acceptance: z.optional(z.string()),
  /** Task ids, or the `key` of a task that the same sender creates. */
  depends_on: z.optional(z.array(z.string())),
  parent: z.optional(z.string()),
  /** `check:<name>`, `review:<agent>` or `approval`. */
  gates: z.optional(z.array(z.string())),
  /** A JSON Schema that the `result` of the task's report must meet. */
  result_schema: z.optional(z.record(z.string(), z.unknown())),
  /** With either of these the task runs in a scratch folder: `inputs` are copied in, `outputs` are copied back. */
  inputs: z.optional(z.array(z.string())),
  outputs: z.optional(z.array(z.string())),
};

export const newTaskSchema = z.object({ ...taskFields, key: z.optional(z.string()) });
export type NewTask = z.infer<typeof newTaskSchema>;

/** What stands between two notes in a task's `notes`. */
export const NOTE_BREAK = "\n\n---\n\n";

export const taskId = (number: number): string => `T-${String(number).padStart(3, "0")}`;
export const requestId = (number: number): string => `R-${String(number).padStart(3, "0")}`;
export const idNumber = (id: string): number => Number(id.slice(2));
export const isTaskId = (ref: string): boolean => /^T-\d+$/.test(ref);
export const isFinished = (status: Status): boolean => status === "done" || status === "cancelled";
