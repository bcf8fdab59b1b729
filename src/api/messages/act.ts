import type { Commit, Event } from "../../core/board/event.ts";
import { Failure } from "../../core/protocol/failure.ts";
import { isPluginSender } from "../../core/protocol/plugin-name.ts";
import { loadState } from "../../store/journal/history.ts";
import { type Position, readJournal } from "../../store/journal/journal.ts";
import { askRun } from "../../store/lock/control.ts";
import { liveRun } from "../../store/lock/lock.ts";
import { JOURNAL, type Workspace } from "../../store/workspace.ts";
import type { Caller } from "../caller.ts";
import { fold } from "../fold.ts";
import { type Fields, send } from "./send.ts";

const RUN_REPLY_WAIT_MS = 10_000;

export interface Acted {
  file: string;
  /** The events that it caused. Empty if it has not been folded yet. */
  events: Event[];
  notes: string[];
}

/**
 * Posts a message and has it folded at once, by this process or by the live run. A message from inside a turn is only
 * posted.
 */
export async function act(workspace: Workspace, caller: Caller, fields: Fields): Promise<Acted> {
  const since = liveRun(workspace) && loadState(workspace).position;
  const { file, warnings } = send(workspace, caller, fields);
  // Do not wait for a fold in a turn or a plugin's hook: the run is waiting for those, and cannot fold meanwhile.
  if (caller.turn || (since && isPluginSender(caller.name))) return { file, events: [], notes: warnings };

  const folded = await fold(workspace);
  const own = folded.kind === "folded" ? folded : { commits: [], notes: [] };
  const events = eventsOf(own.commits, file) ?? (await foldedElsewhere(workspace, file, since));
  const [first] = events;
  if (first?.kind === "message-folded" && first.refused) throw new Failure(`The bot refused it: ${first.refused}.`);
  return { file, events, notes: [...warnings, ...own.notes] };
}

export const createdIn = (events: Event[]): string[] =>
  events.flatMap((event) => (event.kind === "task-created" ? [event.task.id] : []));

async function foldedElsewhere(workspace: Workspace, file: string, since: Position | undefined): Promise<Event[]> {
  const find = (): Event[] | undefined =>
    eventsOf(
      [...readJournal(workspace.path(JOURNAL), since)].map(([commit]) => commit),
      file,
    );
  const early = find();
  if (early) return early;
  if ((await askRun(workspace, { kind: "fold" }, RUN_REPLY_WAIT_MS)) === "no-run") await fold(workspace);
  return find() ?? [];
}

/** The events from a file's folding up to the next file's. */
function eventsOf(commits: Commit[], file: string): Event[] | undefined {
  const events = commits.flatMap((commit) => commit.events);
  const start = events.findIndex((event) => event.kind === "message-folded" && event.file === file);
  if (start < 0) return undefined;
  return events.slice(
    start,
    events.findIndex(({ kind }, n) => n > start && (kind === "message-folded" || kind === "fold-ended")),
  );
}
