import { readName } from "../names.ts";

const STAMPED = /^(\d{4}-\d\d-\d\d)[_T -](\d\d)[-:]?(\d\d)(?:[-:]?(\d\d))?(?:[_-](\d+)(?=_))?(?:[_-](.+))?\.md$/i;
const DATED = /^(\d{4}-\d\d-\d\d)(?:_\d{1,3})?(?:_(\D.*))?\.md$/i;

/** Notepad and TextEdit append `.txt` automatically. */
const ENDING = /(\.md|\.markdown)?(\.txt)?$/i;

/** A Markdown file, or a text file or one with no ending whose name starts with a date as a message's does. */
export const isMessageName = (name: string): boolean =>
  /^[^.].*\.(md|markdown)(\.txt)?$/is.test(name) ||
  (/^\d{4}-\d\d-\d\d/.test(name) && /^[\p{L}\p{N}_: -]*$/u.test(name.replace(/\.txt$/i, "")));

export function messageFileName(at: number, sender: string): string {
  const iso = new Date(at).toISOString();
  return `${iso.slice(0, 10)}_${iso.slice(11, 19).replaceAll(":", "")}_${iso.slice(20, 23)}_${sender}.md`;
}

/**
 * Parses a message's file name. The counter in a system-agents-template name is read as milliseconds, which keeps the
 * order. A name with only a date is stamped at the start of that day.
 */
export function readFileName(saved: string): { at?: number; sender?: string } {
  const name = `${saved.replace(ENDING, "")}.md`;
  const stamped = STAMPED.exec(name);
  if (stamped) {
    const [, day = "", hour, minute, second = "00", count, sender] = stamped;
    return named(instant(day, `${hour}:${minute}:${second}`) + Math.min(Number(count ?? 0), 999), sender);
  }
  const dated = DATED.exec(name);
  return dated ? named(instant(dated[1] ?? "", "00:00:00"), dated[2]) : {};
}

export function formatTime(at: number): string {
  const iso = new Date(at).toISOString();
  return `${iso.slice(0, 10)} ${iso.slice(11, 19)} UTC`;
}

/** A header's `time` in canonical form. A time with no zone is UTC. */
export function readTime(text: string): string | undefined {
  const time = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(:\d\d)?(?:\.\d+)? ?(?:UTC|GMT|Z|([+-]\d\d:?\d\d))?$/i.exec(text);
  const at = time ? Date.parse(`${time[1]}T${time[2]}${time[3] ?? ":00"}${time[4] ?? "Z"}`) : Number.NaN;
  return Number.isNaN(at) ? undefined : formatTime(at);
}

function instant(day: string, clock: string): number {
  const at = Date.parse(`${day}T${clock}Z`);
  // Date.parse rolls 30 February over into March.
  return new Date(at).getUTCDate() === Number(day.slice(8)) ? at : Number.NaN;
}

function named(at: number, sender: string | undefined): { at?: number; sender?: string } {
  const found: { at?: number; sender?: string } = {};
  if (!Number.isNaN(at)) found.at = at;
  if (sender) found.sender = readName(sender);
  return found;
}

/** A message is known by its `<room>/<name>`. */
export const roomOf = (file: string): string => file.slice(0, file.indexOf("/"));
export const nameInRoom = (file: string): string => file.slice(file.indexOf("/") + 1);
