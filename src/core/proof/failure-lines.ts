const FAILURE =
  /fail|error|exception|panic|fatal|not ok|assert|expected|mismatch|[✗✖✘×]|^\s*\S+[:(]\d+[:,]\d+|^\s*\d+:\d+\s/i;
const SUCCESS = /^\W*(ok|pass(ed)?)\b|^\s*[✓✔√]|\b(ok|passed)$/i;
/** Stack frames, code excerpts and package manager output. They are ignored, as harmless edits change them. */
const NOISE = /^\s*(at |File "|>? ?\d+ \||npm (ERR!|error|warn)|make(\[\d+\])?: |ELIFECYCLE|> )/;
const TALLY =
  /\b\d+ (\w+ )?(fail(ed|ing|ures?)|errors?|problems?)\b|\b(fail|failures|errors)[ =:]+\d+\b[,)]?( \w+[=:]|$)/i;

export const isFailureLine = (line: string): boolean =>
  FAILURE.test(line) && !SUCCESS.test(line) && !NOISE.test(line) && !TALLY.test(line);

/** Normalises a failure line, so that it still matches in another folder or at another line number. */
const signature = (line: string): string =>
  line
    .replace(/(?<![\w.])(?:\/[\w.@+-]+)+\//g, "")
    .replace(/\b(0x)?[\da-f]{7,}\b|\d+/gi, "0")
    .replace(/\s+/g, " ")
    .trim();

/** For a runner with no result for each test: the failures in one run's output that an earlier run's lacks. */
export function newFailureLines(before: string[], after: string[]): string[] {
  const known = new Map<string, number>();
  for (const key of before.map(signature)) known.set(key, (known.get(key) ?? 0) + 1);
  return after.filter((line) => {
    const key = signature(line);
    const left = known.get(key) ?? 0;
    known.set(key, left - 1);
    return left <= 0;
  });
}
