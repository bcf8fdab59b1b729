import { nextGate } from "../../core/board/gates.ts";
import { type State, workOf } from "../../core/board/state.ts";
import { describeWait, waitsIn } from "../../core/board/waits.ts";
import { isFinished, type Task } from "../../core/protocol/task.ts";

/** The part of a task that the board and the graph show. */
export interface Card
  extends Pick<
    Task,
    "id" | "title" | "status" | "priority" | "assignee" | "goal" | "depends_on" | "parent" | "attempts" | "proof"
  > {
  /** What it is waiting for: a block reason, a gate, a dependency or a question. */
  held?: string;
  /** The task that is its goal. */
  root?: string;
  /** Its longer texts, included only for searching. */
  notes?: string;
}

export function cardsOf(state: State, tasks: Iterable<Task> = state.tasks.values()): Card[] {
  const waits = waitsIn(state);
  const held = (task: Task): string | undefined => {
    if (isFinished(task.status)) return undefined;
    const gate = nextGate(state, task)?.name;
    const wait = waits.of(task);
    return task.blocked ?? (wait ? describeWait(wait) : gate && `at ${gate}`);
  };
  return Array.from(tasks, (task) => {
    const { id, title, status, priority, assignee, goal, depends_on, parent, attempts, proof } = task;
    const { root } = workOf(state, id);
    return { id, title, status, priority, assignee, goal, depends_on, parent, attempts, proof, root, held: held(task) };
  });
}
