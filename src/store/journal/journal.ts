import { randomUUID } from "node:crypto";
import { closeSync, constants, fdatasyncSync, ftruncateSync, openSync, writeSync } from "node:fs";
import type { Commit } from "../../core/board/event.ts";
import type { TurnEnd } from "../../core/board/turn.ts";
import { Failure } from "../../core/protocol/failure.ts";
import { DIGEST_LENGTH, digest } from "../../system/files/digest.ts";
import { ifThere, readFrom } from "../../system/files/files.ts";
import { fromFormat1 } from "./format-1.ts";

const JOURNAL_FORMAT = 2;

/** A position in the journal, just after a commit. `sum` is the checksum of all lines up to there. */
export interface Position {
  offset: number;
  seq: number;
  at: number;
  sum: string;
}

export const START: Position = { offset: 0, seq: 0, at: 0, sum: "" };

/** A journal whose checksum chain is broken. */
export class BrokenJournal extends Failure {}

const SUM = /,"sum":"([0-9a-f]+)"\}\s*$/;
const SUM_LENGTH = ',"sum":""}'.length + DIGEST_LENGTH;
const NEWLINE = 0x0a;
const PART_BYTES = 2 ** 20;

/** The commits after `from`, each with the position that it leads to. A last line that a crash cut short is no commit. */
export function* readJournal(path: string, from: Position = START): Generator<[Commit, Position]> {
  let position = from;
  for (const { line, end, isClosed } of linesOf(path, from.offset)) {
    if (!line) continue;
    const sum = sumAfter(position.sum, line);
    if (!sum) {
      if (!isClosed && !SUM.test(line) && !(formatOf(line) > JOURNAL_FORMAT)) return;
      refuseNewer(line, position.seq + 1);
      throw new BrokenJournal(
        `bot/journal.jsonl:${position.seq + 1}: this line does not follow from those before it. The journal was edited, or two branches that both ran rounds were merged. See what can be done with: rounds journal`,
      );
    }
    const commit = parseCommit(`${line.slice(0, -SUM_LENGTH)}}`);
    position = { offset: end, seq: commit.seq, at: commit.at, sum };
    yield [commit, position];
  }
}

/** A line's commit in today's format, whichever release wrote it. */
export function parseCommit(line: string): Commit {
  const commit = JSON.parse(line) as Commit & { v: number };
  if (commit.v === 1) return { ...commit, events: fromFormat1(commit.events) };
  for (const event of commit.events) if (event.kind === "turn-ended") renameDoubt(event.end);
  return commit;
}

/** The first journals of format 2 call `mayHaveChanged` `doubt`. */
function renameDoubt(end: TurnEnd & { doubt?: boolean }): void {
  if (end.doubt === undefined) return;
  end.mayHaveChanged = end.doubt;
  delete end.doubt;
}

/** Reads in chunks, as a journal may be larger than memory and the caller may want only a few lines. */
function* linesOf(path: string, offset: number): Generator<{ line: string; end: number; isClosed: boolean }> {
  for (let [at, size] = [offset, PART_BYTES]; ; ) {
    const bytes = readFrom(path, at, size);
    let start = 0;
    for (let end = bytes.indexOf(NEWLINE) + 1; end > 0; start = end, end = bytes.indexOf(NEWLINE, end) + 1)
      yield { line: bytes.toString("utf8", start, end).trim(), end: at + end, isClosed: true };
    if (bytes.length < size) {
      yield { line: bytes.toString("utf8", start).trim(), end: at + bytes.length, isClosed: false };
      return;
    }
    at += start;
    if (start === 0) size *= 4;
  }
}

/** A line's checksum, if it chains from `previous`. */
export function sumAfter(previous: string, line: string): string | undefined {
  const sum = digest(previous + line.slice(0, -SUM_LENGTH));
  return line.endsWith(sumField(sum)) && formatOf(line) <= JOURNAL_FORMAT ? sum : undefined;
}

/** Throws if a newer release wrote this line. */
export function refuseNewer(line: string, number: number): void {
  const format = formatOf(line);
  if (!(format > JOURNAL_FORMAT)) return;
  throw new Failure(
    `bot/journal.jsonl:${number}: this is journal format ${format}, from a newer release of rounds. This one reads up to format ${JOURNAL_FORMAT}. Install the newer rounds first.`,
  );
}

/** Whether the file still has the commit that `position` is just after, in the same place. */
export function holds(path: string, { offset, sum }: Position): boolean {
  if (offset === 0) return true;
  const start = Math.max(0, offset - SUM_LENGTH - 2);
  const before = ifThere(() => readFrom(path, start, offset - start).toString("latin1"));
  return before?.length === offset - start && SUM.exec(before)?.[1] === sum;
}

/** The sum on a file's last line, if that line is whole. */
export const lastSum = (path: string): string | undefined =>
  SUM.exec(ifThere(() => readFrom(path, -SUM_LENGTH - 2).toString("latin1")) ?? "")?.[1];

export function journalLine(commit: Commit, previous: string): { line: string; sum: string } {
  // Make the first line unique to this workspace, even against one created in the same millisecond.
  const head = previous === START.sum ? { v: JOURNAL_FORMAT, workspace: randomUUID() } : { v: JOURNAL_FORMAT };
  const body = JSON.stringify({ ...head, ...commit }).slice(0, -1);
  const sum = digest(previous + body);
  return { line: `${body}${sumField(sum)}\n`, sum };
}

/**
 * Writes a line at `offset`, over whatever a crash left there, and returns the new end. A failure leaves none of it.
 * `confirm` throws if the file is not the expected one. It is called once the file is open, since git replaces a file
 * and never rewrites it: a line can then reach only the file that was confirmed, or one that is already gone.
 */
export function appendLine(path: string, offset: number, line: string, sync: boolean, confirm?: () => void): number {
  const flags = confirm ? constants.O_WRONLY | constants.O_APPEND : "a";
  const fd = ifThere(() => openSync(path, flags));
  try {
    confirm?.();
    if (fd === undefined) throw new Failure(`${path} was deleted while rounds was using it. See: rounds journal`);
    const lacksNewline = offset > 0 && readFrom(path, offset - 1, 1)[0] !== NEWLINE;
    return writeAt(fd, offset, Buffer.from(lacksNewline ? `\n${line}` : line), sync);
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

function writeAt(fd: number, offset: number, bytes: Buffer, sync: boolean): number {
  try {
    ftruncateSync(fd, offset);
    for (let done = 0; done < bytes.length; ) done += writeSync(fd, bytes, done);
    if (sync) fdatasyncSync(fd);
    return offset + bytes.length;
  } catch (error) {
    ftruncateSync(fd, offset);
    throw error;
  }
}

const sumField = (sum: string): string => `,"sum":"${sum}"}`;
const formatOf = (line: string): number => Number(/^\{"v":(\d+)/.exec(line)?.[1]);
