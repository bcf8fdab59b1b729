const MONTHS = "january february march april may june july august september october november december".split(" ");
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
  const date = text.normalize("NFKC").trim().toLowerCase().replace(/\s+/g, " ").replace(WEEKDAY, "").replace(CLOCK, "");
  const days = orders(date).map(([year, month, day]) => calendarDay(Number(year), monthNumber(month), Number(day)));
  return [...new Set(days)].filter((day) => day !== undefined);
}

/** Each way to take the text as year, month and day. */
function orders(date: string): string[][] {
  const compact = /^(\d{4})(\d\d)(\d\d)$/.exec(date);
  if (compact) return [compact.slice(1)];
  const parts = date.replace(/(?<=\d)(?:st|nd|rd|th)\b|\bof\b/g, "").split(/[ ,./\-–년월일年月日]+/);
  const [a = "", b = "", c = "", ...more] = parts.filter(Boolean);
  if (more.length > 0) return [];
  if (/^\d{4}$/.test(a)) return [[a, b, c]];
  if (!/^\d{4}$/.test(c)) return [];
  return [
    [c, a, b],
    [c, b, a],
  ];
}

const monthNumber = (month = ""): number =>
  /^[a-z]{3,}$/.test(month) ? MONTHS.findIndex((name) => name.startsWith(month)) + 1 : Number(month);

function calendarDay(year: number, month: number, day: number): string | undefined {
  const date = new Date(Date.UTC(year, month - 1, day));
  const exists = date.getUTCFullYear() === year && date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
  return exists ? date.toISOString().slice(0, 10) : undefined;
}
