import { InvalidArgumentError } from "commander";
import { addDays } from "date-fns/addDays";
import { isValid } from "date-fns/isValid";
import { parse } from "date-fns/parse";
import { parseISO } from "date-fns/parseISO";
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

const CLOCK_FORMATS = ["H:mm", "h:mma", "ha"];

function clockTime(text: string, now: number): number | undefined {
  const plain = text.replace(/(?<=\d)\.(?=\d)/, ":").replace(/[ .]/g, "");
  const time = CLOCK_FORMATS.map((pattern) => parse(plain, pattern, now)).find(isValid);
  return time && (time.getTime() > now ? time : addDays(time, 1)).getTime();
}

const dateTime = (text: string): number | undefined =>
  (/[ t]\d\d:\d\d/.test(text) && parseISO(text.toUpperCase()).getTime()) || undefined;
