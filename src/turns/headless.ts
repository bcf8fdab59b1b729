import { Failure } from "../core/protocol/failure.ts";
import { closeTurn } from "./close-turn.ts";
import type { Context } from "./context.ts";
import type { Conversation } from "./conversation.ts";
import { converse, emptyResult } from "./conversation.ts";
import { blockForFault, isTaskFault } from "./folders/task-fault.ts";
import { TurnJob } from "./job.ts";
import { launchFor } from "./launch.ts";
import type { Begun, TurnStep } from "./lifecycle.ts";
import { beginTurn, prepareTurn } from "./lifecycle.ts";
import { Primer } from "./primer.ts";
import { remoteFor } from "./remote.ts";

type Prepared = Awaited<ReturnType<typeof prepareTurn>>;

/**
 * Where a headless turn starts, in a local process or on a worker. `result` resolves once its end is in the journal.
 */
export function startTurn(context: Context, step: TurnStep): { job: TurnJob; result: Promise<Conversation> } {
  const begun = beginTurn(context, step);
  const job = new TurnJob(begun.turn);
  return { job, result: runToEnd(context, job, begun) };
}

async function runToEnd(context: Context, job: TurnJob, begun: Begun): Promise<Conversation> {
  const { task } = job.turn;
  let fault: Error | undefined;
  const prepared = prepareTurn(context, begun, job.ending.signal).catch((error: unknown) => {
    if (!task || !isTaskFault(error)) throw error;
    fault = error;
    job.stop("its folder could not be made ready");
  });
  const conversation = await prepared
    .then((ready) => (ready ? runAgent(context, job, ready) : emptyResult({ kind: "interrupted" })))
    .catch((error: unknown) => {
      if (!(error instanceof Failure)) throw error;
      return emptyResult(job.stopped ? { kind: "interrupted" } : { kind: "unusable", detail: error.message });
    });
  await closeTurn(context, job.turn, conversation, job.stopped, job.ending.signal);
  if (task && fault) blockForFault(context, task, fault);
  return conversation;
}

function runAgent(context: Context, job: TurnJob, { folder, prompt }: Prepared): Promise<Conversation> {
  const { workspace, settings } = context;
  const remote = remoteFor(context, job.turn);
  if (remote) return remote.converse(job, folder, prompt);
  const { tools } = context.ports;
  const launch = launchFor(workspace, settings, job.turn, folder.cwd, prompt);
  const primer = context.run.primers.get(job.turn.agent) ?? new Primer();
  context.run.primers.set(job.turn.agent, primer);
  return converse(context, job, { ...launch, tools: tools && (() => tools(workspace, job.turn)) }, primer);
}
