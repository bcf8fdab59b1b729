import type { Commit } from "../../board/event.ts";
import type { State } from "../../board/state.ts";
import { teamStatus } from "../../operations/look/status.ts";
import { followRun } from "../../operations/run/follow.ts";
import { describeEnd, type LastRun, readLastRun } from "../../operations/run/last-run.ts";
import { readLive } from "../../operations/run/live.ts";
import type { Snapshot } from "../../workspace/journal/cache.ts";
import { readView } from "../../workspace/view.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { showNeeds } from "../show/needs.ts";
import { type Lines, print, toned } from "../terminal.ts";
import { Footer } from "./footer.ts";

interface Attachment {
  from: Snapshot;
  tell(commit: Commit, state: State): Lines;
  enough?(state: State): boolean;
}

/** Shows a run of another process as its own terminal would. Gives how it ended, if it did and was not killed. */
export async function attach(workspace: Workspace, { from, tell, enough }: Attachment): Promise<LastRun["end"]> {
  const footer = new Footer();
  const say = (lines: Lines): void => {
    footer.clear();
    print(lines);
  };
  const needs = (): Lines => showNeeds(teamStatus(readView(workspace)).needs);
  let pid: number | undefined;
  let waited: string | undefined;
  for await (const state of followRun(workspace, from, (commit, now) => say(tell(commit, now)))) {
    if (enough?.(state)) break;
    const live = readLive(workspace);
    if (!live) continue;
    pid = live.pid;
    if (live.waitsFor !== waited && live.waitsFor === "user") say(["The run waits for you.", ...needs()]);
    if (live.waitsFor !== waited && live.waitsFor === "message") say(["The run sleeps until a message arrives."]);
    waited = live.waitsFor;
    footer.draw(state, live);
  }
  footer.clear();
  if (enough?.(from.state)) return undefined;
  const last = readLastRun(workspace);
  const end = pid === undefined || last?.pid === pid ? last?.end : undefined;
  const how = end ? `The run ${describeEnd(end)}` : "The run has ended.";
  say([toned("strong", pid === undefined ? "No run is live." : how), ...needs()]);
  return end;
}
