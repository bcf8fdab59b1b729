import { BOT } from "../../protocol/message/message.ts";
import { isFinished, type NewTask, type Task, taskId } from "../../protocol/task.ts";
import type { Event } from "../event.ts";
import { block, day } from "../gates.ts";
import { fieldFault } from "../rules/fields.ts";
import { type State, workOf } from "../state.ts";
import { type Team, tempName } from "../team.ts";
import type { Flow } from "../work.ts";
import { closeByBot, type FlowStage, fieldsOf, type Running, resultAt, stageTask } from "./stage-task.ts";
import { valueAt } from "./template.ts";
import { countVotes } from "./vote.ts";

const MOST_TEMPS = 100;

/** A task and a temp for each item. */
export function fanOut(running: Running, stage: FlowStage, held: Task, at: number): Event[] {
  const { state, flow } = running;
  const options = stage.vote ? resultAt(running, stage.vote) : undefined;
  const shares = sharesOf(state.team, flow, stage, resultAt(running, stage.for_each ?? ""), options);
  if (typeof shares === "string") return block(state, held, { kind: "fault", text: `${stage.for_each} ${shares}` });
  const batch = shares.map((_, n) => taskId(state.nextTask + n));
  const tasks = shares.flatMap((fields, n) => {
    const id = batch[n] as string;
    return stageTask(state.team, running, stage, {
      ...fields,
      id,
      parent: held.id,
      assignee: tempName(stage.role, id),
    });
  });
  const set = { status: "in-progress", start: held.start ?? day(at) } as const;
  return [
    ...tasks,
    { kind: "stage-fanned-out", id: held.id, tasks: batch },
    { kind: "task-changed", id: held.id, by: BOT, set },
  ];
}

/** The temps' tasks for these items, or an error worded to follow the list's name. */
export function sharesOf(
  team: Team,
  flow: Flow,
  stage: FlowStage,
  items: unknown,
  options?: unknown,
): (NewTask & { title: string })[] | string {
  if (!Array.isArray(items)) return "must be a list";
  if (items.length > MOST_TEMPS) return `has ${items.length} items, and a stage takes ${MOST_TEMPS} at most`;
  const choices = Array.isArray(options) ? options : undefined;
  const shares = items.map((item, n) => fieldsOf(flow, stage, { item, n: n + 1 }, choices));
  const outputs = shares.flatMap(({ outputs = [] }) => outputs);
  const shared = outputs.find((path, n) => outputs.indexOf(path) < n);
  if (shared) return `has two items that would both write ${shared}`;
  if (shares.some(({ inputs = [], outputs = [] }) => [...inputs, ...outputs].includes("")))
    return "has an item that lacks a path";
  const fault = shares.map(({ inputs, outputs }) => fieldFault(team, { inputs, outputs })).find(Boolean);
  return fault ? `has an item that cannot be used: ${fault}` : shares;
}

export const batchOf = (state: State, id: string): Task[] =>
  (workOf(state, id).batch ?? []).flatMap((share) => state.tasks.get(share) ?? []);

export const failedIn = (state: State, id: string): Task[] =>
  batchOf(state, id).filter(({ status }) => status === "cancelled");

/** Closes the stage once every temp has finished. In a `partial` stage, the blocked ones are cancelled first. */
export function join({ state }: Running, stage: FlowStage, held: Task, at: number): Event[] {
  const batch = batchOf(state, held.id);
  const done = batch.filter(({ status }) => status === "done");
  const open = batch.filter(({ status }) => !isFinished(status));
  if (open.length > 0) {
    // If no temp succeeded there is no partial result, so the failures wait for the user.
    const givenUp = stage.partial && done.length > 0 ? open.filter(({ status }) => status === "blocked") : [];
    const set = { status: "cancelled", done: day(at) } as const;
    return givenUp.map(({ id, blocked }) => ({ kind: "task-changed", id, by: BOT, set, why: blocked }));
  }
  if (stage.vote) return countVotes(state, held, done);

  const failed = failedIn(state, held.id).map(
    ({ id, title, blocked }) => `${title} (${id}): ${blocked ?? "cancelled"}`,
  );
  const concerns = failed.length > 0 ? `Failed: ${failed.join("; ")}` : undefined;
  const faults = done.filter(({ result }) => valueAt(result, "passed") === false);
  const findings = faults.map(({ title, result }) => `${title}: ${valueAt(result, "findings")}`).join("\n\n");
  const result = stage.back_to ? { passed: faults.length === 0, findings } : undefined;
  const summary = batch.length > 0 ? `${done.length} of ${batch.length} done.` : "There was nothing to do.";
  return closeByBot(held, summary, { result, concerns });
}
