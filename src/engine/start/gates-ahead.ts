import { gatesOf } from "../../core/board/gates.ts";
import { openTasks, workOf } from "../../core/board/state.ts";
import { type Gate, parseGates } from "../../core/protocol/gate.ts";
import type { Context } from "../../turns/context.ts";

/** The gates that a task and the rest of its goal have yet to pass. */
export function gatesAhead(context: Context, id: string): Gate[] {
  const { state } = context.store.preview();
  const { root } = workOf(state, id);
  const tasks = openTasks(state).filter((task) => task.id === id || (root && workOf(state, task.id).root === root));
  const ofGoal = root ? parseGates(context.settings.config.goal_gates) : [];
  return [...tasks.flatMap((task) => gatesOf(state, task)), ...ofGoal];
}
