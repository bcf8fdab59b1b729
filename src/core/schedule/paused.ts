import { choiceOfTurn, describePauseReason, type NamedPause, pauseOf } from "../board/pause.ts";
import { formatTime } from "../protocol/message/file-name.ts";
import type { ModelChoice } from "../protocol/settings/model-choice.ts";
import type { DueTurn, Situation } from "./situation.ts";

/** After this many consecutive pauses, about an hour, an outage ends a run that does not linger. */
const MOST_STRIKES = 8;
/** A run sleeps until the weekly reset only if that is within five hours. */
const NEAR_RESET_MS = 5 * 3_600_000;

/** The first of a turn's models that is not paused, or else the pause of each. */
export function chooseModel(situation: Situation, turn: DueTurn): { using?: ModelChoice; pauses: NamedPause[] } {
  const { preview, plan, now } = situation;
  const choices = situation.choices?.(turn) ?? [choiceOfTurn(preview, turn) ?? []].flat();
  const pauses: NamedPause[] = [];
  for (const choice of choices) {
    const pause = pauseOf(preview, choice, now, plan.limits.weeklyPercent);
    if (!pause) return { using: choice, pauses: [] };
    pauses.push(pause);
  }
  return { pauses };
}

/** Why the run should end instead of waiting, if none of these pauses is worth waiting for. */
export function reasonToGiveUp(situation: Situation, pauses: NamedPause[]): string | undefined {
  const reasons = pauses.map((pause) => notWorthWaiting(situation, pause));
  return reasons.every(Boolean) ? reasons[0] : undefined;
}

function notWorthWaiting(
  { now, lingers }: Situation,
  { name, until, reason, strikes }: NamedPause,
): string | undefined {
  const why = describePauseReason(reason);
  if (reason.kind === "weekly-percent" && until - now > NEAR_RESET_MS)
    return `${name} is paused until its week resets at ${formatTime(until)}: ${why}. Raise that in bot/config.yaml, or after a change of account use --retry-now`;
  if (lingers || strikes < MOST_STRIKES) return undefined;
  if (reason.kind === "outage") return `${name} stays out of reach: ${why}`;
  return reason.kind === "failing" ? `${name} keeps failing: ${why}` : undefined;
}
