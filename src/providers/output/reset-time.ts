import { readDuration } from "../../core/protocol/text/dates.ts";

/** A time given to the minute is rounded down, so add a minute. */
const MINUTE_MS = 60_000;

/** When a usage limit ends, for the CLIs that say so only in their message. */
export function resetTimeIn(message: string, now: number = Date.now()): number | undefined {
  const [, day, time] = /(\d{4}-\d\d-\d\d) at (\d\d:\d\d) UTC/.exec(message) ?? [];
  if (day) return Date.parse(`${day}T${time}Z`) || undefined;

  // Codex gives the local time, and leaves out the date if it is today's.
  const [, date, clock] = /try again at (\w+ \d+\w\w, \d{4} )?(\d+:\d\d [AP]M)/i.exec(message) ?? [];
  const today = new Date(now).toDateString();
  if (clock) return Date.parse(`${date?.replace(/\w\w,/, ",") ?? today} ${clock}`) + MINUTE_MS || undefined;

  const [, length = ""] = /(?:try again in|resets? (?:after|in)) ((?:\d[\d.]* ?[a-z]+ ?)+)/i.exec(message) ?? [];
  const wait = readDuration(length);
  return wait === undefined ? undefined : now + wait;
}
