import type { State } from "../../board/state.ts";
import { statusOf } from "../../board/waits.ts";
import { followRun } from "../../operations/follow.ts";
import { needsOf } from "../../operations/needs.ts";
import { EXIT } from "../../protocol/failure.ts";
import { isFinished } from "../../protocol/task.ts";
import { agendaOf } from "../../schedule/agenda.ts";
import { order } from "../../workspace/control.ts";
import type { Holder } from "../../workspace/lock.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { showNeeds } from "../show/needs.ts";
import { Story } from "../show/story.ts";
import { print } from "../terminal.ts";

/** Hands a goal to the live run, and shows that run until the goal is finished or the run has ended. */
export async function joinRun(workspace: Workspace, { pid }: Holder, task: string): Promise<number> {
  order(workspace, { kind: "include", task });
  print(`${task} joins the live run (process ${pid}). Ctrl-C ends only this view of it.`);
  const finished = (state: State): boolean => isFinished(statusOf(state, task) ?? "pending");
  const story = new Story();
  const state = await followRun(workspace, (commit, after) => print(story.tell(commit, after)), finished);
  print(`${task} is ${statusOf(state, task)}.`);
  if (finished(state)) return EXIT.finished;
  print([`The run has ended. Go on with: rounds run ${task}`, ...showNeeds(needsOf(state, agendaOf(state, [task])))]);
  return EXIT.waiting;
}
