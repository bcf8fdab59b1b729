import { liveTurnOf } from "../../board/state.ts";
import { siteOf } from "../../engine/sites/site.ts";
import { agendaOf } from "../../schedule/agenda.ts";
import { placeOf } from "../../schedule/place.ts";
import { liveRun } from "../../workspace/lock/lock.ts";
import type { View } from "../../workspace/view.ts";
import { repoOf } from "../fold.ts";
import { ordersFor, worktreesFor } from "../run/before-run.ts";
import { leftWaiting, runAgain } from "../run/left-waiting.ts";
import type { Brief } from "./brief.ts";

/** Why work that began now would go to the wrong folder, or count as another task's. */
export async function obstacleTo(
  view: View,
  { agent, kind }: Brief["turn"],
  task: string,
): Promise<string | undefined> {
  const { workspace, setup, preview } = view;
  const live = liveTurnOf(view.state, agent);
  if (live && siteOf(workspace, live.id)) return undefined;
  const running = liveRun(workspace) !== undefined;
  const notYet = `The live run has not opened ${agent}'s turn on ${task} yet. Change no file until it waits for ${agent}, or has ended.`;
  if (running && (live || kind === "execute")) return notYet;

  const asked = leftWaiting(workspace, preview.state);
  const left = !asked.task || agendaOf(preview.state, [asked.task]).open.some(({ id }) => id === task) ? asked : {};
  const repo = await repoOf(workspace);
  const worktrees = repo && (await worktreesFor({ ...view, repo, note: () => {} }, left));
  const place = placeOf(preview.state, task, { ...ordersFor(setup, view.state, left, true), worktrees });
  if (place === "in-place") return undefined;
  const folder = place === "worktree" ? "a worktree" : "a scratch folder";
  return running
    ? notYet
    : `${task} is worked on in ${folder}, which only a live run opens. Start one with \`${runAgain(left)} --detach\`.`;
}
