import { teamStatus } from "../../api/queries/status.ts";
import { followRun } from "../../api/run/follow.ts";
import { describeEnd, type LastRun, readLastRun } from "../../api/run/last-run.ts";
import { readLive } from "../../api/run/live.ts";
import { type Lines, toned } from "../../api/text/lines.ts";
import type { Commit } from "../../core/board/event.ts";
import type { State } from "../../core/board/state.ts";
import type { Snapshot } from "../../store/journal/cache.ts";
import { readView } from "../../store/view.ts";
import type { Workspace } from "../../store/workspace.ts";
import { showNeeds } from "../show/needs.ts";
import { print } from "../terminal.ts";
import { Footer } from "./footer.ts";

interface Attachment {
  from: Snapshot;
  format(commit: Commit, state: State): Lines;
  enough?(state: State): boolean;
}

/** Shows a run of another process as its own terminal would. Returns how it ended, if it did and was not killed. */
export async function attach(workspace: Workspace, { from, format, enough }: Attachment): Promise<LastRun["end"]> {
  const footer = new Footer();
  const say = (lines: Lines): void => {
    footer.clear();
    print(lines);
  };
  const needs = (): Lines => showNeeds(teamStatus(readView(workspace)).needs);
  let pid: number | undefined;
  let waited: string | undefined;
  for await (const state of followRun(workspace, from, (commit, now) => say(format(commit, now)))) {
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
