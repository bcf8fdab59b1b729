import { reviewerOf } from "../../protocol/gate.ts";
import { type MessageOf, USER } from "../../protocol/message/message.ts";
import { isTeamProposal } from "../../protocol/proposal.ts";
import { isFinished, requestId, type Task, taskId } from "../../protocol/task.ts";
import { confirm, type Event } from "../event.ts";
import { nextGate } from "../gates.ts";
import { enact, isTaken, readProposal } from "../proposal.ts";
import { describeProposal } from "../proposal-text.ts";
import { type Request, type State, workOf } from "../state.ts";
import { RECRUITER } from "../team.ts";
import { toTask } from "./create.ts";
import { accept, type Decision, type Origin, refuse, taskOf } from "./decision.ts";

type Asking = MessageOf<"request">;

export function request(state: State, message: Asking, origin: Origin): Decision {
  const { from, subject, body, proposal } = message;
  const proposes = proposal !== undefined && isTeamProposal(proposal);
  if (from === USER && !proposes)
    return refuse("a request is a question for the user. To ask an agent, send a message");
  const { turn } = origin;
  const ref = message.ref ?? turn?.task ?? (from === RECRUITER ? turn?.offered[0] : undefined);
  const task = ref === undefined ? undefined : taskOf(state, { ref, from });
  if (typeof task === "string") return refuse(task);
  const held = task && canHold(state, task, from) ? task : undefined;
  const mayAsk = [held?.assignee, held?.created_by, USER, workOf(state, held?.id ?? "").raisedTo];
  if (held?.assignee && !mayAsk.includes(from) && turn?.task !== held.id) {
    return refuse(`${held.id} belongs to ${held.assignee}, so your question cannot hold it. Leave out ref`);
  }
  if (proposes) return propose(state, message, task, origin.at);
  return accept(...open(state, { from, task: held?.id, subject, body, proposal }));
}

/**
 * Whether a request may pause this task. A reported task would finish with the question open, so only its reviewer can.
 */
const canHold = (state: State, task: Task, from: string): boolean =>
  task.status === "in-review" ? reviewerOf(nextGate(state, task)) === from : !isFinished(task.status);

/** The user's own proposal is how a workflow starts. It makes the goal too, and waits only if it brings new agents. */
function propose(
  state: State,
  { from, subject, body, proposal }: Asking,
  task: Task | undefined,
  at: number,
): Decision {
  const checked = readProposal(proposal);
  if (typeof checked === "string") return refuse(checked);
  const { agents, workflow, config } = checked;
  if (agents.length === 0 && !workflow && Object.keys(config ?? {}).length === 0)
    return refuse("the proposal names no agent, no workflow and no setting");
  const taken = agents.find(({ name }) => isTaken(state.team, name));
  if (taken) return refuse(`there is an agent ${taken.name} already. Leave it out, or choose another name`);
  if (workflow?.from && from !== USER) return refuse("only the user starts a workflow at a later stage");

  const isNew = from === USER && !task && workflow;
  const made = isNew && toTask({ id: taskId(state.nextTask), title: subject, goal: subject, notes: body }, USER);
  const goal = made || task;
  const first: Event[] = made ? [{ kind: "task-created", task: made, root: made.id }] : [];
  const events = enact({ ...state, nextTask: state.nextTask + first.length }, checked, goal, at);
  if (typeof events === "string") return refuse(events);
  if (from === USER && agents.length === 0 && !config) return accept(...first, ...events);

  const asked =
    from === USER && agents.length > 0
      ? {
          subject: `The agents that ${workflow?.name ?? "the work"} needs`,
          body: describeProposal(checked, state.team),
        }
      : { subject, body: describeProposal(checked, state.team, body), reasons: from === RECRUITER ? body : undefined };
  const held = goal && !isFinished(goal.status) ? goal.id : undefined;
  return accept(...first, ...open(state, { from, task: held, proposal, ...asked }));
}

function open(state: State, fields: Omit<Request, "id">): Event[] {
  const id = requestId(state.nextRequest);
  return [
    { kind: "request-opened", request: { id, ...fields } },
    confirm(fields.from, `${id} is with the user: ${fields.subject}`),
  ];
}
