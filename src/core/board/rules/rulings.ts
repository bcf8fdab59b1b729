import { type Message, USER } from "../../protocol/message/message.ts";
import { oneLine } from "../../protocol/text/plain-text.ts";
import type { Event } from "../event.ts";
import { isOpen, liveTurnOf, type State, workOf } from "../state.ts";
import { requestOf } from "./decision.ts";

/** Stores what the user says about a task on its goal, so that every later task's briefing has it. */
export function trackRulings(state: State, message: Message): Event[] {
  const said = message.from === USER ? rulingIn(state, message) : undefined;
  if (!said?.text.trim()) return [];
  const goal = workOf(state, said.task ?? "").root;
  return goal && isOpen(state, goal) ? [{ kind: "ruling-made", id: goal, about: said.about, text: said.text }] : [];
}

function rulingIn(state: State, message: Message): { task?: string; about: string; text: string } | undefined {
  const { ref, subject, body, to } = message;
  const named = (id = ""): string => `${id} (${oneLine(state.tasks.get(id)?.title ?? "", 80)})`;
  switch (message.type) {
    case "answer": {
      const asked = requestOf(state, message.ref);
      const verb = message.verdict === "approve" ? "Approving" : message.verdict ? "Rejecting" : "Answering";
      if (!asked) return { task: ref, about: `${verb} ${named(ref)}`, text: body };
      // A bare yes or no is a ruling too.
      const text = body || (asked.proposal ? "" : message.verdict === "approve" ? "Yes." : "No.");
      const question = oneLine([asked.subject, !asked.proposal && asked.body].filter(Boolean).join(" "), 600);
      return { task: asked.task, about: `${verb} ${asked.from}: ${question}`, text };
    }
    case "task-update":
      return { task: ref, about: `On ${named(ref)}`, text: body };
    case "message": {
      const task = ref ?? to.map((agent) => liveTurnOf(state, agent)?.task).find(Boolean);
      const text = body.startsWith(subject.replace(/…$/, "")) ? body : [subject, body].filter(Boolean).join("\n");
      return { task, about: `To ${to.join(", ")}, on ${named(task)}`, text };
    }
    default:
      return undefined;
  }
}
