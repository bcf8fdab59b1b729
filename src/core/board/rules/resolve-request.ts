import { BOT, type MessageOf, USER } from "../../protocol/message/message.ts";
import { isTeamProposal } from "../../protocol/proposal.ts";
import { alert, confirm, type Event } from "../event.ts";
import { day } from "../gates.ts";
import { enact, readProposal } from "../proposal.ts";
import { type Request, type State, workOf } from "../state.ts";
import { RECRUITER } from "../team.ts";
import { accept, type Decision, refuse } from "./decision.ts";
import { remember } from "./memory.ts";

export function resolveRequest(
  state: State,
  asked: Request,
  { verdict, body }: MessageOf<"answer">,
  at: number,
): Decision {
  const { id, from, task, subject, proposal } = asked;
  if (proposal && !verdict) return refuse(`${id} is a proposal: rounds approve ${id}, or rounds reject ${id} "why"`);
  if (from === BOT && (verdict || !body)) return refuse(`${id} needs your choice: rounds answer ${id} "your choice"`);
  if (!verdict && !body.trim()) return refuse(`the answer to ${id} is empty: rounds answer ${id} "your answer"`);
  const enacted = proposal && isTeamProposal(proposal) && verdict === "approve";
  const effects = enacted ? approved(state, asked, at) : [];
  if (typeof effects === "string") return refuse(`${id} can no longer be carried out: ${effects}`);

  const verb = verdict === "approve" ? "approved" : verdict === "reject" ? "rejected" : "answered";
  const text = `The user ${verb} ${id} (${subject})${body ? `: ${body}` : "."}`;
  const events: Event[] = [{ kind: "request-settled", id }, confirm(USER, `${id} ${verb}.`), ...effects];
  if (task)
    events.push({ kind: "task-changed", id: task, by: USER, set: {}, note: enacted && !body ? undefined : text });
  if (enacted) events.push(...passOnReasons(state, asked));
  if (task && from === BOT) events.push({ kind: "vote-decided", id: task, choice: body });
  if (from !== USER && from !== BOT) events.push((enacted && from === RECRUITER ? confirm : alert)(from, text));
  // Cancel the goal with its rejected workflow. Otherwise an agent could claim it, and bypass the workflow's gates.
  if (task && from === USER && !enacted && !state.tasks.get(task)?.assignee) {
    const set = { status: "cancelled", done: day(at) } as const;
    events.push({ kind: "task-changed", id: task, by: USER, set }, confirm(USER, `${task} is cancelled with it.`));
  }
  return accept(...events);
}

/** The recruiter's reasons say how the team is meant to work. They stay with the goal, or else in the team's memory. */
function passOnReasons(state: State, { from, task, subject, reasons }: Request): Event[] {
  if (!reasons) return [];
  const goal = workOf(state, task ?? "").root;
  if (goal)
    return [{ kind: "ruling-made", id: goal, about: `Approving ${from}'s reasons for the team`, text: reasons }];
  const kept = remember(state, {
    type: "memory",
    topic: "decisions",
    from,
    to: [],
    subject: "",
    body: `${subject}: ${reasons}`,
  });
  return kept.kind === "accepted" ? kept.events : [];
}

function approved(state: State, { proposal, task }: Request, at: number): Event[] | string {
  const checked = readProposal(proposal);
  return typeof checked === "string" ? checked : enact(state, checked, state.tasks.get(task ?? ""), at);
}
