import { reviewersIn } from "../../protocol/gate.ts";
import { nameInRoom, readFileName } from "../../protocol/message/file-name.ts";
import { USER } from "../../protocol/message/message.ts";
import { isFinished, type Task } from "../../protocol/task.ts";
import type { Origin } from "../rules/decision.ts";
import { type State, workOf } from "../state.ts";

/**
 * The task from which a new task inherits its goal: that of the turn which creates it. A plan turn has no task, so it is
 * the run's goal, or else the isolated workflow that the agent plays in, unless the turn had mail from the user.
 */
export function sourceOf(state: State, { turn }: Origin): string | undefined {
  if (!turn || turn.task) return turn?.task;
  const usersMail = turn.shown.some((id) => readFileName(nameInRoom(id)).sender === USER);
  const playsIn = ({ id, status }: Task): boolean => {
    const { flow } = workOf(state, id);
    if (!flow?.isolate || isFinished(status)) return false;
    return flow.stages.some(
      ({ role, escalate_to, gates, task }) =>
        [role, escalate_to, workOf(state, task).raisedTo].includes(turn.agent) ||
        reviewersIn(gates).includes(turn.agent),
    );
  };
  return state.run?.scope[0] ?? (usersMail ? undefined : [...state.tasks.values()].find(playsIn)?.id);
}
