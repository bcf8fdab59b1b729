import { liveTurnOf } from "../../core/board/state.ts";
import { agendaOf } from "../../core/schedule/agenda.ts";
import { placeOf } from "../../core/schedule/place.ts";
import { liveRun } from "../../store/lock/lock.ts";
import type { View } from "../../store/view.ts";
import { workFolderOf } from "../../turns/folders/work-folder.ts";
import { repoOf } from "../fold.ts";
import { planRun, worktreesFor } from "../run/before-run.ts";
import { leftWaiting, runAgain } from "../run/left-waiting.ts";
import type { Brief } from "./brief.ts";

/** Why work that began now would go to the wrong folder, or count as another task's. */
export async function obstacleTo(
  view: View,
  { agent, kind }: Brief["turn"],
  task: string,
): Promise<string | undefined> {
  const { workspace, settings, preview } = view;
  const live = liveTurnOf(view.state, agent);
  if (live && workFolderOf(workspace, live.id)) return undefined;
  const running = liveRun(workspace) !== undefined;
  const notYet = `The live run has not opened ${agent}'s turn on ${task} yet. Change no file until it waits for ${agent}, or has ended.`;
  if (running && (live || kind === "execute")) return notYet;

  const asked = leftWaiting(workspace, preview.state);
  const left = !asked.task || agendaOf(preview.state, [asked.task]).open.some(({ id }) => id === task) ? asked : {};
  const repo = await repoOf(workspace);
  const worktrees = repo && (await worktreesFor({ ...view, repo, note: () => {} }, { ...left, byHand: true }));
  const place = placeOf(preview.state, task, { ...planRun(settings, view.state, left, true), worktrees });
  if (place === "in-place") return undefined;
  const folder = place === "worktree" ? "a worktree" : "a scratch folder";
  return running
    ? notYet
    : `${task} is worked on in ${folder}, which only a live run opens. Start one with \`${runAgain(left)} --detach\`.`;
}
