import { rmSync } from "node:fs";
import type { Event } from "../../core/board/event.ts";
import { liveTurns, workOf } from "../../core/board/state.ts";
import { loadState } from "../../store/journal/history.ts";
import { BrokenJournal, type Position, readJournal } from "../../store/journal/journal.ts";
import { liveRun } from "../../store/lock/lock.ts";
import { readView } from "../../store/view.ts";
import { JOURNAL, type Workspace } from "../../store/workspace.ts";
import { readJson, writeJson } from "../../system/files/files.ts";
import { keepSpan, snapshot } from "../../system/git/snapshot.ts";
import { fold, repoOf } from "../fold.ts";

/** How the project stood when an agent began a task with no run to watch it. */
interface Begun {
  task: string;
  before: string;
  since: Position;
}

const begunPath = (workspace: Workspace, agent: string): string => workspace.local("shown", `${agent}.work.json`);

/** Takes the snapshot that a run would take before an execute turn in place. A second briefing keeps the first one's. */
export async function beginHandWork(workspace: Workspace, agent: string, task: string): Promise<void> {
  const repo = liveRun(workspace) ? undefined : await repoOf(workspace);
  if (!repo) return;
  const begun = readJson<Begun>(begunPath(workspace, agent));
  if (begun && eventsSince(workspace, begun)?.some(isWork) === false) {
    if (begun.task === task) return;
    // It has reported one task and gone on to the next, without ending its turn in between.
    if (workOf(readView(workspace).preview.state, begun.task).authors?.includes(agent))
      await record(workspace, agent, begun);
  }
  const next: Begun = { task, before: await snapshot(repo), since: loadState(workspace).position };
  writeJson(begunPath(workspace, agent), next);
}

/** Records what changed since then as the task's, for its diff, its review and `rounds undo`. */
export async function keepHandWork(workspace: Workspace, agent: string): Promise<void> {
  const begun = readJson<Begun>(begunPath(workspace, agent));
  if (!begun) return;
  await record(workspace, agent, begun);
  rmSync(begunPath(workspace, agent), { force: true });
}

async function record(workspace: Workspace, agent: string, begun: Begun): Promise<void> {
  const events = eventsSince(workspace, begun);
  const watched = liveRun(workspace) || liveTurns(loadState(workspace).state).length > 0;
  const repo = events && !watched && (await repoOf(workspace));
  if (!repo) return;
  // What is on record for another turn must not be this task's too, or undoing this would undo that.
  const span = { before: events.flatMap(treeAfter).at(-1) ?? begun.before, after: await snapshot(repo) };
  if (span.before === span.after) return;

  // The task may not have its id yet.
  const folded = await fold(workspace);
  if (folded.kind === "busy" || !folded.state.tasks.has(begun.task)) return;

  await keepSpan(repo, begun.task, span);

  await fold(workspace, { kind: "change-detected", id: begun.task, span, authors: [agent] });
}

const isWork = (event: Event): boolean => event.kind === "turn-started" || treeAfter(event).length > 0;

function treeAfter(event: Event): string[] {
  if (event.kind === "turn-ended") return event.end.span ? [event.end.span.after] : [];
  return event.kind === "change-detected" && event.span ? [event.span.after] : [];
}

/** Unset if git has brought another journal meanwhile. */
function eventsSince(workspace: Workspace, { since }: Begun): Event[] | undefined {
  try {
    return [...readJournal(workspace.path(JOURNAL), since)].flatMap(([{ events }]) => events);
  } catch (error) {
    if (error instanceof BrokenJournal) return undefined;
    throw error;
  }
}
