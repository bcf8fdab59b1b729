import { isExists } from "date-fns/isExists";
import { isValid } from "date-fns/isValid";
import { lightFormat } from "date-fns/lightFormat";
import { parse } from "date-fns/parse";

/** `MMMM` takes a month's name, whole or short. A text that two of these read differently is ambiguous. */
const DAY_FORMATS = ["y M d", "y MMMM d", "M d y", "d M y", "MMMM d y", "d MMMM y"];
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /;
const CLOCK = /(?:t|,? (?:at )?)\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[ap]m)? ?(?:z|[a-z]{3,4}|[+-]\d\d:?(?:\d\d)?)?$/;
const UNITS: [RegExp, number][] = [
  [/^(ms|milliseconds?)$/, 1],
  [/^(s|secs?|seconds?)$/, 1000],
  [/^(m|mins?|minutes?)$/, 60_000],
  [/^(h|hrs?|hours?)$/, 3_600_000],
  [/^(d|days?)$/, 86_400_000],
];

/** `YYYY-MM-DD`, when the text can mean exactly one day. */
export function readDate(text: string): string | undefined {
  const days = possibleDays(text);
  return days.length === 1 ? days[0] : undefined;
}

/** Why `readDate` gives nothing for this text, to follow the text in a sentence. */
export function dateFault(text: string): string {
  const days = possibleDays(text);
  return days.length > 1 ? `could be ${days.join(" or ")}` : "is not a day of the calendar";
}

/** Milliseconds. A number without a unit is not a duration. */
export function readDuration(text: string): number | undefined {
  let total = 0;
  const rest = text.toLowerCase().replace(/\s*(\d+(?:\.\d+)?)\s*([a-z]+)/gy, (_, amount: string, unit: string) => {
    total += Number(amount) * (UNITS.find(([names]) => names.test(unit))?.[1] ?? Number.NaN);
    return "";
  });
  return rest.trim() === "" && rest !== text && Number.isFinite(total) ? Math.round(total) : undefined;
}

function possibleDays(text: string): string[] {
  // Fast path for the usual format, which avoids loading the date parser.
  const [, year, month, day] = /^(\d{4})-(\d\d)-(\d\d)$/.exec(text)?.map(Number) ?? [];
  if (year && month && day && isExists(year, month - 1, day)) return [text];
  const bare = text.normalize("NFKC").trim().toLowerCase().replace(/\s+/g, " ").replace(WEEKDAY, "").replace(CLOCK, "");
  const words = bare
    .replace(/^(\d{4})(\d\d)(\d\d)$/, "$1 $2 $3")
    .replace(/(?<=\d)(?:st|nd|rd|th)\b|\bof\b|(?<=\bsep)t\b/g, "")
    .replace(/[ ,./\-–년월일年月日]+/g, " ")
    .trim();
  const days = DAY_FORMATS.map((pattern) => parse(words, pattern, 0));
  // A year of fewer than four digits could be the day.
  const real = days.filter((date) => isValid(date) && String(date.getFullYear()).length === 4);
  return [...new Set(real.map((date) => lightFormat(date, "yyyy-MM-dd")))];
}
