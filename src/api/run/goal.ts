import type { State } from "../../core/board/state.ts";
import { topLeads } from "../../core/board/team.ts";
import { statusOf } from "../../core/board/waits.ts";
import { EXIT, Failure } from "../../core/protocol/failure.ts";
import { USER } from "../../core/protocol/message/message.ts";
import { readName } from "../../core/protocol/names.ts";
import { isFinished, isTaskId } from "../../core/protocol/task.ts";
import { oneLine } from "../../core/protocol/text/plain-text.ts";
import { readRef } from "../../core/protocol/values.ts";
import { readView, type View } from "../../store/view.ts";
import type { Workspace } from "../../store/workspace.ts";
import { callerOf } from "../caller.ts";
import { act, createdIn } from "../messages/act.ts";
import type { Fields } from "../messages/send.ts";

export interface Goal {
  text: string;
  to?: string;
  /** The workflow that carries it out. `cast` names the agents that play roles of another name. */
  workflow?: { name: string; from?: string; artifacts?: string; cast?: Record<string, string> };
}

/** The task that a run is asked for, made from the goal's text unless it is there already. */
export async function goalTask(workspace: Workspace, goal: Goal): Promise<string> {
  const found = goalOf(readView(workspace), goal);
  if (typeof found === "string") return found;
  // A goal is the user's, even from a lead's session. A handoff needs the right to it.
  const caller = callerOf(workspace);
  const { events } = await act(workspace, found.type === "task-update" ? caller : { ...caller, name: USER }, found);
  const [id] = typeof found.ref === "string" ? [found.ref] : createdIn(events);
  if (!id) throw new Failure("The goal is posted, but the live run has not taken it up. See: rounds status");
  return id;
}

/** The id of the task that the text means, or the message that would create it. */
export function goalOf({ preview: { state } }: View, goal: Goal): string | Fields {
  const { to } = goal;
  const text = goal.text.trim();
  if (!text) throw new Failure('The goal is empty. Give one, as in: rounds run "add dark mode"', EXIT.usage);
  const ref = readRef(text);
  if (isTaskId(ref)) {
    if (statusOf(state, ref)) return existing(state, ref, goal);
    throw new Failure(`There is no task ${ref}. See the tasks with: rounds board`);
  }

  const title = oneLine(text.split("\n", 1)[0]?.replace(/^#+\s*/, "") ?? "", 100);
  const notes = title === text ? null : text;
  // Running the same command again after an interruption goes on with the same goal.
  const open = [...state.tasks.values()].filter(({ status, created_by }) => !isFinished(status) && created_by === USER);
  const same = open.find(
    (task) => task.title === title && task.goal === title && (task.notes ?? "").startsWith(notes ?? ""),
  );
  if (same) return existing(state, same.id, goal);
  if (goal.workflow) return { ...starting(goal.workflow), subject: title, body: notes ?? undefined };

  const leads = topLeads(state.team);
  if (!to && leads.length > 1)
    throw new Failure(`There are several leads: ${leads.join(", ")}. Pick one with --to NAME.`, EXIT.usage);
  return { type: "task-create", subject: title, goal: title, notes: notes ?? undefined, assignee: to ?? leads[0] };
}

/** A workflow that has begun on the task, or waits for its agents, goes on as it is. */
function existing(state: State, id: string, { workflow, to }: Goal): string | Fields {
  const task = state.tasks.get(id);
  if (to && task && !isFinished(task.status) && task.assignee !== readName(to))
    return { type: "task-update", ref: id, subject: `Give ${id} to ${to}`, assignee: to };
  if (!workflow) return id;
  const begun = task?.workflow === readName(workflow.name);
  if (begun && workflow.from && state.work.get(id)?.flow?.from !== readName(workflow.from))
    throw new Failure(`${id} is under way, so it cannot start at ${workflow.from}. Go on with: rounds run ${id}`);
  const proposed = [...state.requests.values()].some(({ task, from }) => task === id && from === USER);
  return begun || proposed ? id : { ...starting(workflow), subject: `Start ${workflow.name} on ${id}`, ref: id };
}

const starting = ({ name, ...options }: NonNullable<Goal["workflow"]>): Fields => ({
  type: "request",
  proposal: { workflow: name, ...options },
});
