import { alert, type Event } from "../../core/board/event.ts";
import type { Posted } from "../../core/board/fold.ts";
import { Failure } from "../../core/protocol/failure.ts";
import { type Message, USER } from "../../core/protocol/message/message.ts";
import { isTaskId } from "../../core/protocol/task.ts";
import { firstFew } from "../../core/protocol/text/first-few.ts";
import { cite, oneLine } from "../../core/protocol/text/plain-text.ts";
import { shellWords } from "../../core/protocol/text/shell-words.ts";
import { readRef } from "../../core/protocol/values.ts";
import { readPosted } from "../../store/rooms/rooms.ts";
import type { Workspace } from "../../store/workspace.ts";
import { callerOf, theUser } from "../caller.ts";
import { type Acted, act } from "../messages/act.ts";

/** A message that is on record without having changed the board. The user may send it again. */
export interface Unapplied {
  file: string;
  from?: string;
  type?: string;
  subject?: string;
  /** The tasks and requests that it names. */
  ids: string[];
  /** Why it cannot be read. */
  fault?: string;
}

const LISTED_IN_MAIL = 200;

export function unappliedOf({ file, reading }: Posted): Unapplied {
  if (reading.kind === "fault") return { file, from: reading.from, ids: [], fault: reading.reason };
  const { from, type, subject } = reading.message;
  const ids = new Set<string>();
  relinked(reading.message, (id) => ids.add(id) && id);
  return { file, from, type, subject, ids: [...ids] };
}

export const listUnapplied = (list: Unapplied[]): string[] =>
  list.map(({ file, from, type, subject = "", ids, fault }) =>
    fault
      ? `  ${oneLine(file)}: ${oneLine(fault)}`
      : `  ${oneLine(file)}: ${[type, ...ids].join(" ")} from ${from}, ${cite(subject)}`,
  );

export const HOW_TO_RESEND = "Send one again with: rounds journal resend <room>/<file>";

/** Also sends the list to the user's inbox, since terminal output is easily lost. */
export function tellUser(heading: string, list: Unapplied[]): Event[] {
  if (list.length === 0) return [];
  const lines = firstFew(listUnapplied(list), LISTED_IN_MAIL, String, (count) => `  and ${count} more`);
  return [alert(USER, [heading, ...lines, HOW_TO_RESEND].join("\n"))];
}

/** Sends a copy of a message as its sender. `pairs` say, as `OLD=NEW`, what each id in it is on this board. */
export function resend(workspace: Workspace, named: string, pairs: string[] = []): Promise<Acted> {
  theUser(workspace, "send a message again");
  const posted = readPosted(workspace, named.replace(/^(?:.*\/)?chatrooms\//, ""));
  if (!posted) throw new Failure(`There is no message ${named}. Name it as <room>/<file>.`);
  const { file, room, reading } = posted;
  if (reading.kind === "fault") throw new Failure(`${file} cannot be read: ${reading.reason}`);

  const now = new Map(pairs.map((pair) => pair.split("=").map(readRef)).map(([old, id = old]) => [old, id]));
  const open = unappliedOf(posted).ids.filter((id) => !now.has(id));
  if (open.length > 0) {
    const options = [...pairs, ...open.map((id) => `${id}=ID`)].flatMap((pair) => ["--id", pair]);
    throw new Failure(
      `${file} names ${open.join(", ")}, which may mean something else on this board. Say what each is now: ${shellWords(["rounds", "journal", "resend", file, ...options])}`,
    );
  }
  const { time: _, ...fields } = relinked(reading.message, (id) => now.get(id) ?? id);
  return act(workspace, callerOf(workspace, fields.from), { ...fields, room });
}

interface Linked {
  ref?: string;
  parent?: string;
  depends_on?: string[];
  tasks?: Linked[];
}

function relinked<T extends Linked | Message>(fields: T, change: (id: string) => string): T {
  const link = (ref: string): string => (isTaskId(ref) || /^R-\d+$/.test(ref) ? change(ref) : ref);
  const { ref, parent, depends_on, tasks } = fields as Linked;
  return {
    ...fields,
    ...(ref && { ref: link(ref) }),
    ...(parent && { parent: link(parent) }),
    ...(depends_on && { depends_on: depends_on.map(link) }),
    ...(tasks && { tasks: tasks.map((task) => relinked(task, change)) }),
  };
}
