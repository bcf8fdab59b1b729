import * as z from "zod/mini";
import { namesSchema } from "../../proof/evidence-schema.ts";
import { pointsSchema, spendSchema } from "../../protocol/outcome-schema.ts";
import { boolean, number, optional, text, texts, variant } from "../../protocol/schema-parts.ts";
import { stageSchema } from "../../protocol/settings/workflow.ts";

/** The trees of the project's folder before and after a change. */
export const spanSchema = z.object({ before: text, after: text });

/** Why a task is blocked. The board shows it as text, which the bot never parses. */
export const blockReasonSchema = z.discriminatedUnion("kind", [
  /** An agent or the user blocked it. */
  variant("stated", { text }),
  /** The bot could not go on with this task, as when its folder cannot be made. */
  variant("fault", { text }),
  /** It unblocks by itself once the gate is available again. */
  variant("gate-unavailable", { gate: text, obstacle: text }),
  variant("no-verdict", { gate: text, reviewer: text, turns: number }),
  variant("out-of-attempts", { attempts: number, cause: text, gate: optional(text) }),
  /** A check that failed before the task began still fails. */
  variant("still-failing", { gate: text, cause: text }),
]);
export type BlockReason = z.infer<typeof blockReasonSchema>;

/** Where a task's or a run's spend went. */
export const breakdownSchema = z.object({
  /** By model, in the order of first use. */
  models: z.record(text, spendSchema),
  /** By account, what it took of a subscription's windows. */
  points: z.record(text, pointsSchema),
});
export type Breakdown = z.infer<typeof breakdownSchema>;

export const revisionSchema = z.object({
  subject: text,
  /** The body and the concerns of the report before it, which the next one replaces. */
  follows: optional(text),
  concerns: optional(text),
  /** The comments and failed checks on GitHub that it answers, so that none is acted on twice. */
  sources: optional(texts),
  /** Commits that are merged into its folder first: a pull request's base, or what others pushed to it. */
  merge: optional(texts),
});
export type Revision = z.infer<typeof revisionSchema>;

/** A workflow as it was when it started. Editing its file changes nothing that is under way. */
export const flowSchema = z.object({
  name: text,
  /** With agents in place of roles, and each with its task. */
  stages: z.array(z.object({ ...stageSchema.shape, task: text })),
  values: z.object({ goal: text, slug: text, artifacts: optional(text) }),
  /** The stage that the user started it at. */
  from: optional(text),
  isolate: optional(boolean),
  parallel: optional(number),
  headline: optional(text),
});
export type Flow = z.infer<typeof flowSchema>;

export const reportSchema = z.object({
  /** The file of the `task-done`. */
  id: text,
  by: text,
  changed: boolean,
  /** The state of the files that its latest verdict was given on. */
  tree: optional(text),
  passed: texts,
  /** Review turns that gave no verdict. */
  misses: optional(number),
});
export type Report = z.infer<typeof reportSchema>;

/** How the checks stood before a task's first turn. */
export const baselineSchema = z.object({
  /** In place: the project's files then. */
  tree: optional(text),
  failing: z.array(z.object({ check: text, failures: namesSchema })),
  /** The config names no checks, so the bot looks for one. */
  detects: optional(boolean),
});
export type Baseline = z.infer<typeof baselineSchema>;

export const feedbackSchema = z.object({
  cause: text,
  evidence: text,
  /** What rejected the work, if that affects the bot's next step. */
  source: optional(z.discriminatedUnion("kind", [variant("gate", { gate: text }), variant("commit-hook")])),
});
export type Feedback = z.infer<typeof feedbackSchema>;
