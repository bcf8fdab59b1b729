import { InvalidArgumentError } from "commander";
import { readDuration } from "../../core/protocol/text/dates.ts";

/** A length of time from now, the next time that the local clock shows this, or a date with its time. */
export function readUntil(given: string): number {
  const now = Date.now();
  const text = given.normalize("NFKC").trim().toLowerCase();
  const duration = readDuration(text.replace(/^in /, ""));
  const until = duration === undefined ? (clockTime(text, now) ?? dateTime(text)) : now + duration;
  if (until === undefined)
    throw new InvalidArgumentError('Give a time such as 07:30 or 7am, a length such as 6h, or "2030-01-31 07:30".');
  if (until <= now) throw new InvalidArgumentError("That time has passed.");
  return until;
}

function clockTime(text: string, now: number): number | undefined {
  const [, hour, minute, half] = /^(\d{1,2})(?:[:.]([0-5]\d))? ?(?:([ap])\.?m\.?)?$/.exec(text) ?? [];
  if ((!minute && !half) || Number(hour) > (half ? 12 : 23)) return undefined;
  const time = new Date(now);
  time.setHours(half ? (Number(hour) % 12) + (half === "p" ? 12 : 0) : Number(hour), Number(minute ?? 0), 0, 0);
  return time.getTime() > now ? time.getTime() : time.setDate(time.getDate() + 1);
}

const dateTime = (text: string): number | undefined =>
  (/^\d{4}-\d\d-\d\d[ t]\d\d:\d\d/.test(text) && Date.parse(text.toUpperCase())) || undefined;
