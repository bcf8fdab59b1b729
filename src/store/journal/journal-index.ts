import type { Commit, Event } from "../../core/board/event.ts";
import { version } from "../../installation.ts";
import { readFrom, replaceCache } from "../../system/files/files.ts";
import { isReplica, JOURNAL, type Workspace } from "../workspace.ts";
import { holds, type Position, parseCommit, readJournal, START } from "./journal.ts";

/** How much of the journal may lie beyond the index before the index is written again. */
const SLACK = 512 * 1024;
const TRAILER_BYTES = 512;

/**
 * What commits can be found by. `archived` without an id is every commit that archives. `goal` and `source` are the
 * commits that create the tasks of a goal, and those of a plan's file. `parent` is those that archive a task's subtasks.
 */
export type Topic = `${"task" | "turn" | "agent" | "archived" | "goal" | "source" | "parent"}:${string}` | "archived";

/**
 * The commits about one or more topics, oldest first, or only the `last` few. It parses no others.
 * The index has a line `<offset> <length> <topic>… ` for each commit, and ends with the place that it has reached.
 */
export function commitsAbout(workspace: Workspace, topics: Topic | Topic[], last = Number.POSITIVE_INFINITY): Commit[] {
  if (isReplica(workspace.root)) return [];
  const index = wholeIndex(workspace);
  const starts = new Set<number>();
  for (const topic of [topics].flat()) {
    for (let at = index.indexOf(` ${topic} `); at >= 0; at = index.indexOf(` ${topic} `, at + 1))
      starts.add(index.lastIndexOf("\n", at) + 1);
  }
  return [...starts]
    .sort((a, b) => a - b)
    .slice(-last)
    .map((start) =>
      index
        .toString("latin1", start, start + 40)
        .split(" ", 2)
        .map(Number),
    )
    .map(([offset = 0, length]) => parseCommit(readFrom(workspace.path(JOURNAL), offset, length).toString().trim()));
}

/** Writes the index again if it has fallen behind, and says whether it had. */
export function refreshIndex(workspace: Workspace, end: Position): boolean {
  const isBehind = end.offset > SLACK && end.offset - open(workspace, -TRAILER_BYTES).position.offset > SLACK;
  if (isBehind) wholeIndex(workspace);
  return isBehind;
}

const indexPath = (workspace: Workspace): string => workspace.local("journal-index.txt");

function wholeIndex(workspace: Workspace): Buffer {
  const kept = open(workspace, 0);
  let { position } = kept;
  let added = "";
  for (const [{ events }, after] of readJournal(workspace.path(JOURNAL), position)) {
    const topics = [...new Set(events.flatMap(topicsOf))];
    if (topics.length > 0) added += `${position.offset} ${after.offset - position.offset} ${topics.join(" ")} \n`;
    position = after;
  }
  const index = Buffer.concat([kept.lines, Buffer.from(added + JSON.stringify({ version, position }))]);
  if (position.offset - kept.position.offset > SLACK) replaceCache(indexPath(workspace), index);
  return index;
}

/** An index that is truncated, or from another release or journal, is ignored. */
function open(workspace: Workspace, from: number): { lines: Buffer; position: Position } {
  try {
    const bytes = readFrom(indexPath(workspace), from);
    const end = bytes.lastIndexOf("\n") + 1;
    const trailer = JSON.parse(bytes.toString("utf8", end)) as { version: string; position: Position };
    if (trailer.version === version && holds(workspace.path(JOURNAL), trailer.position))
      return { lines: bytes.subarray(0, end), position: trailer.position };
  } catch {}
  return { lines: Buffer.alloc(0), position: START };
}

function topicsOf(event: Event): Topic[] {
  switch (event.kind) {
    case "task-created": {
      const source = /^file-\w+/.exec(event.key ?? "")?.[0];
      const topics: (Topic | "" | undefined)[] = [event.root && `goal:${event.root}`, source && `source:${source}`];
      return [`task:${event.task.id}`, ...topics.flatMap((topic) => topic || [])];
    }
    case "task-changed":
    case "gate-judged":
      return [`task:${event.id}`];
    case "turn-started": {
      const { id, agent, task } = event.turn;
      return [`turn:${id}`, `agent:${agent}`, ...(task ? [`task:${task}` as const] : [])];
    }
    case "tasks-archived":
      return [
        "archived",
        ...event.tasks.map(({ id }) => `archived:${id}` as const),
        ...event.tasks.flatMap(({ parent }) => (parent ? [`parent:${parent}` as const] : [])),
      ];
    default:
      return [];
  }
}
