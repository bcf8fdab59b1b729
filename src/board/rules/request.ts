import { type MessageOf, USER } from "../../protocol/message.ts";
import { isFinished, requestId } from "../../protocol/task.ts";
import { confirm } from "../event.ts";
import type { State } from "../state.ts";
import { accept, type Decision, type Origin, refuse, taskOf } from "./decision.ts";

export function request(state: State, message: MessageOf<"request">, origin: Origin): Decision {
  const { from, subject, body, proposal } = message;
  if (from === USER) return refuse("a request is a question for the user. To ask an agent, send a message");
  const ref = message.ref ?? origin.turn?.task;
  const task = ref === undefined ? undefined : taskOf(state, { ref, from });
  if (typeof task === "string") return refuse(task);
  const held = task && !isFinished(task.status) ? task : undefined;
  if (held?.assignee && ![held.assignee, held.created_by].includes(from) && origin.turn?.task !== held.id) {
    return refuse(`${held.id} belongs to ${held.assignee}, so your question cannot hold it. Leave out ref`);
  }

  const id = requestId(state.nextRequest);
  return accept(
    { kind: "request-opened", request: { id, from, task: held?.id, subject, body, proposal } },
    confirm(from, `${id} is with the user: ${subject}`),
  );
}
