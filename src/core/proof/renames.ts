import type { DeclaredTest } from "./declared-tests.ts";
import { SEPARATOR, type TestResult, titleOf } from "./test-result.ts";

/** Whether a missing test was renamed to this new one. */
export type IsRenamed = (gone: TestResult, added: TestResult) => boolean;

const WORD = /\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})|\p{L}+|\d+/gu;
const TOKEN = /(["'`])(?:\\.|(?!\1).)*\1|[\p{L}\p{N}_$]+/gu;
const LITERAL = /^["'`\d]/;

/**
 * Tells a rename from a test that was swapped for another, by the source of the changed test files. A renamed test has
 * the same body, the same values under new identifiers, or a like title and a like body.
 */
export function renamesIn(before: DeclaredTest[], after: DeclaredTest[]): IsRenamed {
  const [old, current] = [bodiesOf(before), bodiesOf(after)];
  return (gone, added) => {
    const [was, is] = [old.get(declaredTitle(gone)), current.get(declaredTitle(added))];
    const alike = overlap(wordsOf(titleOf(gone)), wordsOf(titleOf(added))) >= 0.5;
    // Rows of a table-driven test have no declaration of their own.
    if (!was || !is) return !was && !is && alike && gone.file === added.file && suiteOf(gone) === suiteOf(added);
    return was.some((a) => is.some((b) => sameValues(a, b) || overlap(a, b) >= (alike ? 0.6 : 0.9)));
  };
}

function bodiesOf(tests: DeclaredTest[]): Map<string, string[][]> {
  const bodies = new Map<string, string[][]>();
  for (const { title, body } of tests) bodies.set(title, [...(bodies.get(title) ?? []), body.match(TOKEN) ?? []]);
  return bodies;
}

/** The title without pytest's parameters or Go's subtests. */
const declaredTitle = (test: TestResult): string =>
  /^Test\w+(?= > (?!test))/.exec(test.name)?.[0] ?? titleOf(test).replace(/^(test\w*)\[.*$/s, "$1");

const suiteOf = ({ name }: TestResult): string => name.split(SEPARATOR).slice(0, -1).join();

const wordsOf = (title: string): string[] =>
  (title.match(WORD) ?? []).map((word) => word.toLowerCase()).filter((word) => word !== "test" && word !== "should");

const sameValues = (a: string[], b: string[]): boolean =>
  a.length === b.length &&
  a.some((token) => LITERAL.test(token)) &&
  a.every((token, n) => token === b[n] || !(LITERAL.test(token) || LITERAL.test(b[n] ?? "")));

/** The Dice coefficient: 1 for the same items, 0 for none in common. */
function overlap(a: string[], b: string[]): number {
  const left = new Map<string, number>();
  for (const item of a) left.set(item, (left.get(item) ?? 0) + 1);
  let shared = 0;
  for (const item of b) {
    const count = left.get(item) ?? 0;
    if (count > 0) shared++;
    left.set(item, count - 1);
  }
  return (2 * shared) / (a.length + b.length || 1);
}
