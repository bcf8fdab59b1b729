import type { Task } from "./task.ts";
import { oneLine, plainText } from "./text/plain-text.ts";

/** How a project words its commits. */
export interface Convention {
  /** Conventional Commits: `type(scope): summary`. */
  conventional: boolean;
  /** Whether a summary begins with a capital letter. Unset if the project does both. */
  capital?: boolean;
  /** A few recent subjects. */
  examples: string[];
}

const TYPED = /^(feat|fix|docs|style|refactor|perf|test|build|ci|chore|revert)(\([^)]*\))?!?: (?=\S)/i;
/** What some projects put before the summary: `parser: `, `[docs] `, `fix(api): `. */
const PREFIX = /^(\[[^\]]+\] |[\w./()!,-]+: )/;
/** Subjects that tools write, whatever the project's own habit. */
const GENERATED =
  /^(Merge |Revert |Bump |Initial commit$|(chore\(release\): |Release )?v?\d+\.\d+|T-\d+: |Take along )/;
/** A subject such as "Done", which does not describe the change. */
const SAYS_NOTHING =
  /^((the |this )?(task|work|it|all)( is)?\b\s*)?(done|finished|completed?|ready( for review)?|ok|implemented|fixed|report)?$/i;
const WIDTH = 72;

const TYPE_OF_TASK: Record<string, string> = { bug: "fix", docs: "docs" };
const TYPE_BY_VERB: [RegExp, string][] = [
  [/^(fix|mend|repair|correct|resolve|prevent|stop)/i, "fix"],
  [/^(document|describe|explain)|\b(readme|docs|documentation)$/i, "docs"],
  [/^(test|cover)|^(add|write)\w* (\w+ )?tests?\b/i, "test"],
  [/^(refactor|renam|mov|extract|simplif|split|clean)/i, "refactor"],
  [/^(bump|upgrad|remov|delet)/i, "chore"],
];

/** `subjects` are the project's latest, newest first. `enforced` is set if it has commitlint's conventional rules. */
export function conventionOf(subjects: string[], enforced = false): Convention {
  const own = subjects.filter((subject) => !GENERATED.test(subject));
  const mostly = (all: string[], holds: (subject: string) => boolean): boolean =>
    all.length > 0 && all.filter(holds).length >= 0.6 * all.length;
  const conventional = enforced || mostly(own, (subject) => TYPED.test(subject));
  const typical = own.filter((subject) => !conventional || TYPED.test(subject));
  const summaries = typical.map((subject) => subject.replace(PREFIX, ""));
  const begins = (letter: RegExp): boolean =>
    summaries.length >= 3 && mostly(summaries, (summary) => letter.test(summary));
  const capital = !enforced && begins(/^\p{Lu}/u) ? true : conventional || begins(/^\p{Ll}/u) ? false : undefined;
  return { conventional, capital, examples: typical.slice(0, 3).map((subject) => oneLine(subject, WIDTH)) };
}

/** A task's commit message, from its report. The task's title replaces a subject that says nothing. */
export function commitMessageFor(
  task: Pick<Task, "id" | "title" | "type">,
  report: { subject: string; body: string } | undefined,
  convention: Convention,
): string {
  const stated = withoutStatus(oneLine(report?.subject ?? ""), task.id);
  const full = worded(SAYS_NOTHING.test(stated) ? oneLine(task.title) : stated, task.type, convention);
  const subject = shortened(full);
  const body = plainText(report?.body ?? "").trim();
  const paragraphs = [subject === full ? "" : full.replace(TYPED, ""), body === report?.subject ? "" : body];
  return [subject, ...paragraphs.filter(Boolean).map(wrapped)].join("\n\n");
}

/** Strips status prefixes: `T-004: `, `Done: `, `T-004 is done - `. */
function withoutStatus(subject: string, id: string): string {
  const over = "(done|finished|completed?|implemented)";
  const status = `(${over} )?\\[?${id}\\]?(( is)? ${over})?|${over}(?=:)`;
  return subject
    .replace(/[.!]$/, "")
    .replace(new RegExp(`^(${status})(:? [–—-] |: |$|(?<=\\]) )| \\(${id}\\)$`, "gi"), "");
}

function worded(subject: string, type: string, { conventional, capital }: Convention): string {
  const given = (conventional ? TYPED : PREFIX).exec(subject)?.[0] ?? "";
  const summary = subject.slice(given.length).replace(/(?<!\.)\.$/, "");
  const guessed = TYPE_OF_TASK[type] ?? TYPE_BY_VERB.find(([verb]) => verb.test(summary))?.[1] ?? "feat";
  const prefix = conventional ? given.replace(/^\w+/, (type) => type.toLowerCase()) || `${guessed}: ` : given;
  // Only a plain word changes its case, and never a name such as `parseDate` or `API`.
  if (capital === undefined || (given && !conventional) || !/^\p{L}\p{Ll}*( |$)/u.test(summary))
    return prefix + summary;
  return prefix + summary.replace(/^./u, (letter) => (capital ? letter.toUpperCase() : letter.toLowerCase()));
}

/** Ends a subject that is too long at a clause or, failing that, at a word. */
function shortened(subject: string): string {
  if (subject.length <= WIDTH) return subject;
  return /^.{20,72}(?=[.;,] )/.exec(subject)?.[0] ?? /^.{20,72}(?= )/.exec(subject)?.[0] ?? oneLine(subject, WIDTH);
}

/** Breaks long lines of prose. Indented and fenced code stays as it is. */
function wrapped(text: string): string {
  let fenced = false;
  const lines = text.split("\n").map((line) => {
    if (line.startsWith("```")) fenced = !fenced;
    if (fenced || line.length <= WIDTH || /^( {4}|\t|\|)/.test(line)) return line;
    const bullet = /^\s*([-*] |\d+\. )?/.exec(line)?.[0] ?? "";
    const pieces =
      line.slice(bullet.length).match(new RegExp(`\\S.{0,${WIDTH - bullet.length - 1}}(?=\\s|$)|\\S+`, "g")) ?? [];
    return bullet + pieces.map((piece) => piece.trimEnd()).join(`\n${" ".repeat(bullet.length)}`);
  });
  return lines.join("\n");
}
