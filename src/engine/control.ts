import { including } from "../core/board/patch.ts";
import { liveTurnOf } from "../core/board/state.ts";
import { Failure } from "../core/protocol/failure.ts";
import { USER } from "../core/protocol/message/message.ts";
import type { RunPlan } from "../core/schedule/situation.ts";
import type { ControlRequest, Received } from "../store/lock/control.ts";
import { beginByHand } from "../turns/by-hand.ts";
import type { Context } from "../turns/context.ts";
import type { ActiveJobs } from "./active-jobs.ts";
import type { Holds } from "./holds.ts";

/** What a control request may act on. */
export interface Controlled {
  context: Context;
  plan: RunPlan;
  jobs: ActiveJobs;
  holds: Holds;
  /** Whether a headless turn or a check is using the project's folder. */
  projectInUse(): boolean;
  stopRun(): void;
}

/** Carries out another process's request, and acknowledges it once its effect is in the journal. */
export async function handleControl(run: Controlled, { request, acknowledge }: Received): Promise<void> {
  const refuse = (error: unknown): void =>
    acknowledge(error instanceof Failure ? error : new Failure(`The live run could not do that: ${error}`));
  if (request.kind !== "begin-turn") {
    apply(run, request);
    run.jobs.stopOvertaken(run.context.store.preview().state);
    void run.jobs.handWorkDone().then(() => acknowledge());
    return;
  }
  try {
    await run.jobs.handWorkDone();
    const begun = await beginByHand(run.context, { ...request, plan: run.plan, projectInUse: run.projectInUse() });
    // Setting a folder up may take minutes, in which the run goes on.
    void (begun ? run.jobs.prepareByHand(begun) : Promise.resolve()).then(() => acknowledge(), refuse);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    refuse(error);
  }
}

function apply(run: Controlled, request: Exclude<ControlRequest, { kind: "begin-turn" }>): void {
  const { context, plan, jobs, holds } = run;
  switch (request.kind) {
    case "refresh":
      return;
    case "fold":
      context.store.fold();
      return;
    case "read":
      context.store.fold({ kind: "mail-read", by: USER, ids: request.ids });
      return;
    case "release":
      holds.set(request.agent, undefined);
      return;
    case "include":
      if (plan.scope.length > 0) plan.scope = including(plan.scope, request.task);
      return;
    case "tell":
      holds.set(request.agent, undefined);
      jobs.turns.get(request.agent)?.tell(request.file);
      return;
    case "stop":
      if (request.agent) stopAgent(run, request.agent);
      else run.stopRun();
      return;
    default:
      request satisfies never;
  }
}

function stopAgent({ context, jobs, holds }: Controlled, agent: string): void {
  const why = "the user stopped it";
  holds.set(agent, { kind: "stopped" });
  jobs.turns.get(agent)?.stop(why);
  const turn = liveTurnOf(context.state, agent);
  if (turn?.byHand === "commands") jobs.closeByHand(turn, why);
}
