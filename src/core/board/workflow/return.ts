import { isReport, type Message, type MessageOf, USER } from "../../protocol/message/message.ts";
import { readName } from "../../protocol/names.ts";
import { ancestorsOf } from "../../protocol/settings/workflow.ts";
import { isFinished, type Task } from "../../protocol/task.ts";
import { counted } from "../../protocol/text/amounts.ts";
import { cite } from "../../protocol/text/plain-text.ts";
import { confirm, type Event } from "../event.ts";
import { block, reopen } from "../gates.ts";
import { accept, type Decision, type Origin, refuse, taskOf } from "../rules/decision.ts";
import { review } from "../rules/review.ts";
import { flowOf, isOpen, type State, workOf } from "../state.ts";
import { resetStagesAfter } from "./go-back.ts";
import { stageOf } from "./guard.ts";

/** How often agents can send one stage back. The next time, it is escalated to a lead or the user. */
const MOST_RETURNS = 2;

type Return = MessageOf<"task-update" | "task-review">;

export const isReturn = (message: Message): message is Return => "back_to" in message && !!message.back_to;

/** The earlier stages whose work this one builds on and can send back. One that fans out has no author to ask. */
export function earlierStages(state: State, task: Task): Task[] {
  const flow = flowOf(state, task.id);
  const stage = stageOf(state, task);
  if (!flow || !stage) return [];
  const before = ancestorsOf(flow, stage);
  return flow.stages
    .filter(({ id, for_each }) => before.has(id) && !for_each)
    .flatMap((earlier) => state.tasks.get(earlier.task) ?? [])
    .filter(({ status }) => status !== "cancelled");
}

export const canBeReturned = (state: State, { id }: Task): boolean => (workOf(state, id).returns ?? 0) < MOST_RETURNS;

/** Sends a wrong spec, plan or design back to the stage that wrote it. The stages after that are done again. */
export function returnToStage(state: State, message: Return, origin: Origin): Decision {
  const { from, subject, body } = message;
  const task = taskOf(state, message);
  if (typeof task === "string") return refuse(task);
  const flow = flowOf(state, task.id);
  if (!flow || !task.stage) return refuse(`${task.id} is not a stage of a workflow. Leave out back_to`);
  const earlier = earlierStages(state, task);
  const named = readName(message.back_to ?? "");
  const target = earlier.find(({ id, stage }) => stage === named || id.toLowerCase() === named);
  if (!target) {
    const choices = earlier.map(({ stage }) => stage).join(", ");
    const wayOut = choices ? `Use one of: ${choices}` : "It has none: set it to blocked, or ask the user";
    return refuse(`${cite(named)} is not a stage that ${task.id} builds on. ${wayOut}`);
  }
  const fault = senderFault(state, task, target, message, origin);
  if (fault) return refuse(fault);

  const evidence = [subject, body].filter(Boolean).join("\n");
  if (isOpen(state, target.id)) {
    const note = `${from} (${task.id}) sent it back too: ${evidence}`;
    return accept({ kind: "task-changed", id: target.id, by: from, set: {}, note });
  }
  if (from !== USER && !canBeReturned(state, target)) {
    const text = `${from} finds fault with ${target.stage} (${target.id}), which has been sent back ${counted(MOST_RETURNS, "time")} already: ${evidence}`;
    return accept(...block(state, task, { kind: "stated", text }, from));
  }
  const cause = `${from} sent it back from the stage ${task.stage} (${task.id})`;
  return accept(
    ...reopen(target, from),
    ...resetStagesAfter(state, flow, target, `${target.stage} was sent back`, origin.at),
    { kind: "stage-returned", id: target.id },
    { kind: "feedback-given", id: target.id, feedback: { cause, evidence } },
    confirm(from, `${target.id} goes back to ${target.assignee}, and ${task.id} waits for it.`),
  );
}

function senderFault(state: State, task: Task, target: Task, message: Return, origin: Origin): string | undefined {
  const { from } = message;
  if (!message.body.trim()) return `say in the body what is wrong in ${target.stage}, with the evidence`;
  if (message.type === "task-review") {
    if (message.verdict === "approve") return "back_to goes with the verdict changes";
    const decision = review(state, message, origin);
    return decision.kind === "refused" ? decision.reason : undefined;
  }
  if (from === USER) return undefined;
  const isRaised = task.status === "blocked" && workOf(state, task.id).raisedTo === from;
  if (from !== task.assignee && !isRaised) return `${task.id} belongs to ${task.assignee}. Name your own task in ref`;
  // A temp's task may have been cancelled because another temp sent the work back first. That is no error.
  if (isFinished(task.status) && !isOpen(state, target.id))
    return `${task.id} is already ${task.status}. Send back_to in place of a report`;
  return task.status === "blocked" && !isRaised ? `${task.id} is blocked` : undefined;
}

/** Discards a report whose earlier stage was sent back during the turn. That is not its author's fault. */
export function staleReport(state: State, message: Message, { turn }: Origin): Event[] | undefined {
  if (!isReport(message) || !turn?.task || turn.task !== message.ref) return undefined;
  const task = state.tasks.get(turn.task);
  const stage = task && stageOf(state, task)?.task;
  const { after, at = 0 } = workOf(state, stage ?? "").redo ?? {};
  if (!after || (at < turn.startedAt && !isOpen(state, after))) return undefined;
  return [
    { kind: "task-woken", id: turn.task },
    confirm(message.from, `${after} was sent back meanwhile, so your report on ${turn.task} does not count.`),
  ];
}
