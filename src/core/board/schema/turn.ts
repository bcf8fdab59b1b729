import * as z from "zod/mini";
import {
  denialSchema,
  modelChoiceSchema,
  outcomeSchema,
  spendSchema,
  subscriptionReportSchema,
} from "../../protocol/outcome-schema.ts";
import { boolean, flag, number, optional, text, texts, variant } from "../../protocol/schema-parts.ts";
import { feedbackSchema, spanSchema } from "./work.ts";

const placeSchema = z.enum(["in-place", "worktree", "scratch"]);
export type Place = z.infer<typeof placeSchema>;

const cutOffSchema = z.object({ why: text, sent: texts, files: texts });
export type CutOff = z.infer<typeof cutOffSchema>;

export const turnEndSchema = z.object({
  at: number,
  outcome: outcomeSchema,
  /** Whether the agent closed the turn itself. */
  ended: boolean,
  spend: spendSchema,
  changed: boolean,
  /** See `Work.mayHaveChanged`. */
  mayHaveChanged: optional(boolean),
  span: optional(spanSchema),
  denied: z.array(denialSchema),
  /** Why its work could not be kept as it stands: a commit hook, or a conflict left in a file. */
  fault: optional(feedbackSchema),
  cutOff: optional(cutOffSchema),
  /** The `rounds worker` that ran it, if it ran on another machine. */
  worker: optional(text),
  /** The model that the CLI says it ran. */
  model: optional(text),
  subscription: optional(subscriptionReportSchema),
});
export type TurnEnd = z.infer<typeof turnEndSchema>;

export const turnSchema = z.object({
  id: text,
  agent: text,
  kind: z.enum(["plan", "execute", "review"]),
  task: optional(text),
  /** The report that a review turn is about. */
  report: optional(text),
  reason: text,
  round: number,
  startedAt: number,
  place: placeSchema,
  /** The mail and the claimable tasks in its briefing. */
  shown: texts,
  offered: texts,
  share: z.object({ usd: optional(number), tokens: number }),
  /** Set if a person takes it: between `brief` and `end-turn`, or in a session that `rounds turn` opened. It needs no run. */
  byHand: optional(z.enum(["commands", "session"])),
  /** The `turn-end` of such a turn has been folded. */
  handedIn: flag,
  /** What it runs on. Unset if it is taken by hand. */
  using: optional(modelChoiceSchema),
  end: optional(turnEndSchema),
});
export type Turn = z.infer<typeof turnSchema>;

/** What a turn's end counts as. Only `failed` is the agent's fault; a turn that was cut off is simply tried again. */
export const turnResultSchema = z.enum(["finished", "failed", "cut-off"]);
export type TurnResult = z.infer<typeof turnResultSchema>;

const pauseReasonSchema = z.discriminatedUnion("kind", [
  variant("usage-limit"),
  /** It is overloaded or cannot be reached. */
  variant("outage", { detail: text }),
  /** The turns of several tasks failed in the same unknown way. */
  variant("failing", { detail: text }),
  /** The subscription has reached `limits.weekly_percent`. */
  variant("weekly-percent", { percent: number }),
  /** The five-hour limit is near, and requests beyond it would be billed. */
  variant("credits-near"),
]);
export type PauseReason = z.infer<typeof pauseReasonSchema>;

export const pauseSchema = z.object({
  until: number,
  reason: pauseReasonSchema,
  /** Consecutive pauses without a successful turn. */
  strikes: number,
});
export type Pause = z.infer<typeof pauseSchema>;

/** The turns of one model that failed in the same unknown way. */
export const crashesSchema = z.object({
  /** The error text, without the parts that vary between requests. */
  signature: text,
  /** Their tasks, or their agents for plan turns. */
  subjects: texts,
  /** The tasks that it has cost an attempt, once for each attempt. */
  charged: texts,
  /** Another turn has succeeded since, so the model works. */
  disproved: flag,
});
export type Crashes = z.infer<typeof crashesSchema>;
