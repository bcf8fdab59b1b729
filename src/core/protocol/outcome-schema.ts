import * as z from "zod/mini";
import { boolean, flag, number, optional, text, variant } from "./schema-parts.ts";
import { PROVIDERS } from "./settings/role.ts";
import { WINDOWS } from "./subscription.ts";

/** How a turn's process came to its end. */
export const outcomeSchema = z.discriminatedUnion("kind", [
  /** It stopped by itself, with no fault. Whether it called `end_turn` shows in the messages that it left. */
  variant("exited"),
  variant("timed-out"),
  variant("silent"),
  /** `rejected`: the API refused what it was sent, which may be something in the session's history. */
  variant("crashed", { detail: text, rejected: flag }),
  /** A login or billing failure. `detail` is the one instruction that fixes it. */
  variant("login", { detail: text }),
  /** The provider cannot run this turn at all: not installed, an unknown model, a setting that it lacks. */
  variant("unusable", { detail: text }),
  /** `until` is in milliseconds since the epoch. `modelOnly`: the account's other models are not affected. */
  variant("usage-limit", { until: optional(number), modelOnly: flag }),
  /** The service is overloaded or cannot be reached. */
  variant("overload", { detail: text, modelOnly: flag }),
  variant("lost-session"),
  variant("too-long"),
  /** It used up the share of dollars or tokens that it was handed. */
  variant("budget"),
  variant("interrupted"),
]);
export type Outcome = z.infer<typeof outcomeSchema>;

export const spendSchema = z.object({
  /** Dollars that are known. */
  usd: number,
  /** Input, output and cache writes. */
  tokens: number,
  turns: number,
  /** Turns whose cost in dollars is not known, so that `usd` is a lower bound. */
  unpriced: number,
});
export type Spend = z.infer<typeof spendSchema>;

/** A tool call that the provider refused. `rule` is what `rounds allow` would need to grant it, if anything can. */
export const denialSchema = z.object({
  call: text,
  rule: optional(text),
  edit: boolean,
  /** The task that it held up. */
  task: optional(text),
});
export type Denial = z.infer<typeof denialSchema>;

const usageWindowSchema = z.object({
  percent: number,
  /** In milliseconds since the epoch. */
  resetsAt: number,
});
export type UsageWindow = z.infer<typeof usageWindowSchema>;

/** How much of a subscription's allowance is used, by everyone who is logged in to it. */
const usageSchema = z.partialRecord(z.enum(WINDOWS), usageWindowSchema);
export type Usage = z.infer<typeof usageSchema>;

/** Percentage points of each window. They can pass 100, since a long run sees several windows. */
export const pointsSchema = z.partialRecord(z.enum(WINDOWS), number);
export type Points = z.infer<typeof pointsSchema>;

/** What a CLI said of the subscription that a turn ran on. */
export const subscriptionReportSchema = z.object({
  /** After the turn's first request, and after its last. */
  first: usageSchema,
  last: usageSchema,
  /** `near`: the five-hour limit is close, and requests beyond it would be billed. `in-use`: paid credits are being spent. */
  credits: optional(z.enum(["near", "in-use"])),
});
export type SubscriptionReport = z.infer<typeof subscriptionReportSchema>;

/** An entry of a role's `fallback` or `escalate`. */
const viaSchema = z.object({ list: z.enum(["fallback", "escalate"]), index: number });
export type Via = z.infer<typeof viaSchema>;

/** What a turn runs on. */
export const modelChoiceSchema = z.object({
  provider: z.enum(PROVIDERS),
  /** Whose limits it draws on, such as `claude` or `claude with WORK_KEY`. Agents that share one are paused together. */
  account: text,
  model: optional(text),
  /** Unset for the role's own. */
  via: optional(viaSchema),
});
export type ModelChoice = z.infer<typeof modelChoiceSchema>;
