import * as z from "zod/mini";
import { sandboxSchema } from "./sandbox.ts";

const count = z.int().check(z.positive());
const texts = z._default(z.array(z.string()), []);

const providerSettings = z.strictObject({
  path: z.optional(z.string()),
  args: texts,
  env: z._default(z.record(z.string(), z.string()), {}),
});

const limits = z.strictObject({
  /** Unset: `DEFAULT_BUDGET_USD` where an API key pays, and no cap on a subscription. */
  budget_usd: z.optional(z.number().check(z.positive())),
  /** Input, output and cache writes. Cache reads are not counted. */
  tokens: z._default(count, 20_000_000),
  turns: z._default(count, 200),
  /** No turn starts on a subscription that has used this much of its week. */
  weekly_percent: z._default(z.number().check(z.gte(1), z.lte(100)), 90),
  /** Written as `30m`; held in milliseconds. */
  turn_timeout: z._default(count, 30 * 60_000),
  /** How long a provider may print nothing. Written as `15m`; held in milliseconds. */
  silence_timeout: z._default(count, 15 * 60_000),
  attempts: z._default(count, 3),
  stall_rounds: z._default(count, 3),
});

/** `bot/config.yaml`. */
export const configSchema = z.strictObject({
  /** Unset: the bot detects one. `{}`: none. */
  checks: z.optional(z.record(z.string(), z.string())),
  /** Unset: every check. `[]`: none. */
  gates: z.optional(z.array(z.string())),
  /** The gates of every goal that changed files, after `gates`. */
  goal_gates: texts,
  /** Globs of the files that define the checks, besides those that the bot recognises. */
  tests: texts,
  setup: z.optional(z.string()),
  copy: texts,
  allow: texts,
  /** What every agent takes from the user's own set-up; see `uses` in a role. */
  uses: texts,
  sandbox: sandboxSchema,
  parallel: z._default(count, 1),
  parallel_checks: z._default(count, 1),
  /** Unset: agents work on branches if the project is in git and has a commit, and people in its folder. */
  isolate: z.optional(z.boolean()),
  notify: z.optional(z.string()),
  limits: z.prefault(limits, {}),
  providers: z._default(z.record(z.string(), providerSettings), {}),
});

export const DEFAULT_BUDGET_USD = 25;

/** The config as it is used, with `checks` and `gates` filled in. */
export type Config = Omit<z.infer<typeof configSchema>, "checks" | "gates"> & {
  checks: Record<string, string>;
  gates: string[];
  /** Which of the two the file leaves out, as opposed to setting them empty. */
  unset: { checks: boolean; gates: boolean };
};
export type ProviderSettings = z.infer<typeof providerSettings>;
