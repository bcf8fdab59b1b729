import { ALL, BOT, type Message, RESERVED_NAMES, USER } from "../protocol/message/message.ts";
import { isPluginSender } from "../protocol/plugin-name.ts";
import { isFinished } from "../protocol/task.ts";
import { answer } from "./rules/answer.ts";
import { claim } from "./rules/claim.ts";
import { create } from "./rules/create.ts";
import { accept, type Decision, type Origin, refuse, turnOf } from "./rules/decision.ts";
import { done } from "./rules/done.ts";
import { remember } from "./rules/memory.ts";
import { trackQuestions } from "./rules/questions.ts";
import { request } from "./rules/request.ts";
import { review } from "./rules/review.ts";
import { trackRulings } from "./rules/rulings.ts";
import { endTurn } from "./rules/turn-end.ts";
import { update } from "./rules/update.ts";
import type { State } from "./state.ts";
import { taskOfTemp, unknownAgent } from "./team.ts";
import { stageReportFault } from "./workflow/guard.ts";
import { isReturn, returnToStage, staleReport } from "./workflow/return.ts";

export function decide(state: State, message: Message, origin: Origin): Decision {
  const fault = senderFault(state, message, origin) ?? addressFault(state, message);
  if (fault) return refuse(fault);
  const decision = inWorkflow(state, message, origin) ?? byType(state, message, origin);
  if (decision.kind === "refused") return decision;
  const tracked = [...trackQuestions(state, message, origin.file), ...trackRulings(state, message)];
  return { ...decision, events: [...decision.events, ...tracked] };
}

/** The decisions that a workflow makes in place of the usual rules. */
function inWorkflow(state: State, message: Message, origin: Origin): Decision | undefined {
  if (isReturn(message)) return returnToStage(state, message, origin);
  const stale = staleReport(state, message, origin);
  if (stale) return accept(...stale);
  const fault = stageReportFault(state, message, origin);
  return fault ? refuse(fault) : undefined;
}

function byType(state: State, message: Message, origin: Origin): Decision {
  switch (message.type) {
    case "message":
      return accept();
    case "task-create":
      return create(state, message, origin);
    case "task-claim":
      return claim(state, message, origin);
    case "task-update":
      return update(state, message, origin);
    case "task-done":
      return done(state, message, origin);
    case "turn-end":
      return endTurn(state, message, origin);
    case "task-review":
      return review(state, message, origin);
    case "request":
      return request(state, message, origin);
    case "answer":
      return answer(state, message, origin);
    case "memory":
      return remember(state, message, turnOf(state, message.from, origin));
  }
}

function senderFault(state: State, { from, type }: Message, { turn, signed }: Origin): string | undefined {
  if (turn && turn.agent !== from) return `it was sent in ${turn.agent}'s turn, so it cannot be from ${from}`;
  if (from === BOT || from === ALL) return `"${from}" cannot be a sender`;
  if (isPluginSender(from))
    return type === "message" || type === "task-create" ? undefined : "a plugin may only talk and create tasks";
  if (from !== USER) return unknownAgent(state.team, from);
  if (signed || type === "message" || type === "task-create") return undefined;
  return "a file from the user that `rounds` did not sign may only talk and create tasks. Use the command instead";
}

function addressFault(state: State, { to, cc = [], mentions = [] }: Message): string | undefined {
  const names = [...to, ...cc, ...mentions].filter((name) => !RESERVED_NAMES.includes(name) && !isPluginSender(name));
  return names.map((name) => unknownAgent(state.team, name) ?? goneTemp(state, name)).find(Boolean);
}

function goneTemp(state: State, name: string): string | undefined {
  const id = taskOfTemp(state.team, name);
  const status = id && state.tasks.get(id)?.status;
  return status && isFinished(status) ? `${name} worked on ${id} alone, and has gone` : undefined;
}
