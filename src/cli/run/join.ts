import { LogFormatter } from "../../api/text/log-formatter.ts";
import type { State } from "../../core/board/state.ts";
import { statusOf } from "../../core/board/waits.ts";
import { EXIT } from "../../core/protocol/failure.ts";
import { isFinished } from "../../core/protocol/task.ts";
import { loadState } from "../../store/journal/history.ts";
import type { Holder } from "../../store/lock/lock.ts";
import type { Workspace } from "../../store/workspace.ts";
import { print } from "../terminal.ts";
import { attach } from "./attach.ts";

/** Shows the live run that a goal has joined, until the goal is finished or the run has ended. */
export async function joinRun(workspace: Workspace, { pid }: Holder, task: string): Promise<number> {
  const from = loadState(workspace);

  print(`${task} joins the live run (process ${pid}). Ctrl-C ends only this view of it.`);
  const enough = (state: State): boolean => isFinished(statusOf(state, task) ?? "pending");
  const formatter = new LogFormatter(workspace);
  const end = await attach(workspace, { from, format: (commit, after) => formatter.format(commit, after), enough });
  print(`${task} is ${statusOf(from.state, task)}.`);
  if (enough(from.state)) return statusOf(from.state, task) === "done" ? EXIT.finished : EXIT.waiting;
  print(`Go on with: rounds run ${task}`);
  return end?.exitCode || EXIT.waiting;
}
