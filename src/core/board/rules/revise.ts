import { BOT, type MessageOf, USER } from "../../protocol/message/message.ts";
import type { Task } from "../../protocol/task.ts";
import { confirm } from "../event.ts";
import { reopen } from "../gates.ts";
import { liveTurns, type State, workOf } from "../state.ts";
import { isActive } from "../team.ts";
import { accept, type Decision, refuse } from "./decision.ts";

/** The task's notes keep this much of a revision, for its reviewers and for later turns. */
const NOTE_LENGTH = 6000;

/** Reopens a task with the user's feedback, and restores all its attempts. */
export function revise(state: State, task: Task, { subject, body, sources, merge }: MessageOf<"answer">): Decision {
  const { id } = task;
  const { revisions = [] } = workOf(state, id);
  if (!body.trim()) return refuse(`a revision needs words, as in: rounds revise ${id} "use the existing helper"`);
  if (merge?.some((commit) => !/^[\da-f]{40,64}$/.test(commit))) return refuse("merge takes the full ids of commits");
  if (sources?.length && sources.every((source) => revisions.some((earlier) => earlier.sources?.includes(source))))
    return accept(confirm(USER, `${id} has had that revision.`));
  if (task.status === "cancelled")
    return refuse(`${id} is cancelled. Take it up again with: rounds task update ${id} --status pending`);
  const turn = liveTurns(state).find((live) => live.task === id && live.kind === "execute");
  if (turn) return refuse(`${turn.agent} is working on ${id} now. Say it with: rounds tell ${turn.agent} "your words"`);
  if (task.assignee === BOT && task.status !== "done")
    return refuse(`${id}'s workflow is under way. Revise it when it is done`);

  // A workflow is not run again for a revision: the goal becomes an ordinary task.
  const handOver = task.assignee === BOT ? { assignee: lastAuthor(state, id), workflow: null } : {};
  const text = body.length > NOTE_LENGTH ? `${body.slice(0, NOTE_LENGTH)}…` : body;
  const note = `Revision ${revisions.length + 1}, which the user asks for:\n\n${text}`;
  return accept(
    ...reopen(task, USER),
    { kind: "task-changed", id, by: USER, set: { ...handOver, proof: null }, note, why: "revised" },
    { kind: "task-revised", id, revision: { subject, sources, merge, concerns: task.concerns } },
    { kind: "feedback-given", id, feedback: { cause: "the user asks for a revision", evidence: body } },
    confirm(USER, `${id} is back in line.`),
  );
}

/** The last agent that changed files for a goal, or else the last that worked on it. */
function lastAuthor(state: State, goal: string): string {
  const tasks = [...state.tasks.values()].filter(
    ({ id, assignee }) => workOf(state, id).root === goal && isActive(state.team, assignee),
  );
  return (tasks.findLast(({ id }) => workOf(state, id).changed) ?? tasks.at(-1))?.assignee ?? "";
}
