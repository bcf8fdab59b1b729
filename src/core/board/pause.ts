import { formatTime } from "../protocol/message/file-name.ts";
import type { Outcome } from "../protocol/outcome.ts";
import { type ModelChoice, modelName } from "../protocol/settings/model-choice.ts";
import type { Event } from "./event.ts";
import type { Pause, PauseReason } from "./schema/turn.ts";
import type { State } from "./state.ts";
import { memberOf } from "./team.ts";
import type { Turn } from "./turn.ts";

export type { Pause, PauseReason } from "./schema/turn.ts";

const FIRST_BACKOFF_MS = 5000;
/** The first backoff for a usage limit with no reset time. Such a limit lasts longer than an outage. */
const FIRST_LIMIT_BACKOFF_MS = 60_000;
const LONGEST_BACKOFF_MS = 15 * 60_000;

/** `name` is the account or the model that is paused. */
export type NamedPause = Pause & { name: string };

/** What a turn runs on. One that a person takes, or that format 1 recorded, has only its agent's provider. */
export function choiceOfTurn(state: State, { agent, using }: Pick<Turn, "agent" | "using">): ModelChoice | undefined {
  const provider = memberOf(state.team, agent)?.provider;
  return using ?? (provider && { provider, account: provider });
}

/** The longest of the active pauses on this model choice. */
export function pauseOf(state: State, choice: ModelChoice, now: number, weeklyLimit = 100): NamedPause | undefined {
  const recorded = [choice.account, modelName(choice)].flatMap((name) => {
    const pause = state.pauses.get(name);
    return pause ? [{ ...pause, name }] : [];
  });
  return [...recorded, ...precautions(state, choice.account, weeklyLimit)]
    .filter(({ until }) => until > now)
    .sort((a, b) => b.until - a.until)[0];
}

/** Pauses derived from the latest usage and the config. They are not stored, so a changed limit applies at once. */
function precautions(state: State, name: string, weeklyLimit: number): NamedPause[] {
  const { fiveHour, weekly, credits } = state.subscriptions.get(name) ?? {};
  const pauses: NamedPause[] = [];
  if (weekly && weeklyLimit < 100 && weekly.percent >= weeklyLimit) {
    const reason = { kind: "weekly-percent", percent: weekly.percent } as const;
    pauses.push({ name, until: weekly.resetsAt, reason, strikes: 0 });
  }
  if (fiveHour && credits === "near")
    pauses.push({ name, until: fiveHour.resetsAt, reason: { kind: "credits-near" }, strikes: 0 });
  return pauses;
}

/** The pause that follows a usage limit or an outage. */
export function pauseAfter(state: State, turn: Turn, outcome: Refused, at: number): Event[] {
  const choice = choiceOfTurn(state, turn);
  if (!choice) return [];
  const name = outcome.modelOnly ? modelName(choice) : choice.account;
  const times = { startedAt: turn.startedAt, at };
  return outcome.kind === "usage-limit"
    ? [pause(state, name, { kind: "usage-limit" }, { ...times, reset: outcome.until })]
    : [pause(state, name, { kind: "outage", detail: outcome.detail }, times)];
}

type Refused = Extract<Outcome, { kind: "usage-limit" | "overload" }>;

/**
 * Pauses an account or a model until `reset`, or with a growing backoff. Turns that fail together count as one strike.
 */
export function pause(state: State, name: string, reason: PauseReason, times: Times): Event {
  const { startedAt, at, reset } = times;
  const last = state.pauses.get(name);
  const strikes = last && last.until > startedAt ? last.strikes : (last?.strikes ?? 0) + 1;
  const first = reason.kind === "usage-limit" ? FIRST_LIMIT_BACKOFF_MS : FIRST_BACKOFF_MS;
  const backoff = at + Math.min(LONGEST_BACKOFF_MS, first * 3 ** (strikes - 1));
  const until = Math.max(last?.until ?? 0, reset && reset > at ? reset : backoff);
  const stillLimited = last?.reason.kind === "usage-limit" && last.until > at;
  return {
    kind: "provider-paused",
    provider: name,
    pause: { until, reason: stillLimited ? last.reason : reason, strikes },
  };
}

interface Times {
  /** When the failed turn began and ended. */
  startedAt: number;
  at: number;
  reset?: number;
}

export const describePause = ({ name, until, reason }: NamedPause): string =>
  `${name} is paused until ${formatTime(until)}: ${describePauseReason(reason)}`;

export function describePauseReason(reason: PauseReason): string {
  switch (reason.kind) {
    case "usage-limit":
      return "its usage limit is reached";
    case "outage":
      return reason.detail;
    case "failing":
      return `several tasks failed alike (${reason.detail})`;
    case "weekly-percent":
      return `${Math.round(reason.percent)}% of its week is used, which reaches limits.weekly_percent`;
    case "credits-near":
      return "its five-hour limit is near, and requests beyond it would be billed as extra usage";
  }
}
