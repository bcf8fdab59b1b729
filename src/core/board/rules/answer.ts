import { isJudgedBy } from "../../protocol/gate.ts";
import { type MessageOf, USER } from "../../protocol/message/message.ts";
import { isTaskId } from "../../protocol/task.ts";
import { confirm, type Event } from "../event.ts";
import { nextGate, reopen } from "../gates.ts";
import type { State } from "../state.ts";
import { accept, type Decision, type Origin, refuse, requestOf, taskOf } from "./decision.ts";
import { resolveRequest } from "./resolve-request.ts";
import { isStale, judged, staleVerdict } from "./review.ts";
import { revise } from "./revise.ts";

type Answer = MessageOf<"answer">;

/** The user's answer to a request, an approval gate or a blocked task. */
export function answer(state: State, message: Answer, origin: Origin): Decision {
  const { from, ref, verdict, body } = message;
  if (from !== USER) return refuse("only the user answers or approves. To reply to an agent, send a message");
  if (verdict === "revise") {
    const task = taskOf(state, message);
    return typeof task === "string" ? refuse(task) : revise(state, task, message);
  }
  const asked = requestOf(state, ref);
  if (asked) return resolveRequest(state, asked, message, origin.at);
  if (!isTaskId(ref)) return refuse(`there is no open request ${ref}`);

  const task = taskOf(state, message);
  if (typeof task === "string") return refuse(task);
  const { id } = task;
  const gate = nextGate(state, task);
  if (isJudgedBy(gate, "user")) {
    if (isStale(state, id, message.reply_to)) return refuse(staleVerdict(id));
    if (!verdict) return refuse(`${id} waits for a decision: rounds approve ${id}, or rounds reject ${id} "why"`);
    const events = judged(state, task, gate, USER, verdict === "approve", "the user rejected it", body);
    return accept(...events, confirm(USER, `${id} ${verdict === "approve" ? "approved" : "sent back"}.`));
  }
  if (task.status === "done")
    return refuse(
      `${id} is done. To have it changed: rounds revise ${id} "what to change". To take it back: rounds undo ${id}`,
    );
  if (task.status !== "blocked")
    return refuse(`${id} is not waiting for you: it is ${gate ? `at ${gate.name}` : task.status}`);
  if (verdict)
    return refuse(`${id} is blocked. Try it again with rounds answer ${id} "advice", or rounds cancel ${id}`);
  return accept(
    ...note(id, body && `The user: ${body}`),
    ...reopen(task, USER),
    confirm(USER, `${id} is back in line.`),
  );
}

const note = (id: string, text: string): Event[] =>
  text ? [{ kind: "task-changed", id, by: USER, set: {}, note: text }] : [];
