import { sendBack } from "../core/board/gates.ts";
import type { State } from "../core/board/state.ts";
import { handTurns, headlessTurns } from "../core/board/state.ts";
import { taskOfTemp } from "../core/board/team.ts";
import { Failure } from "../core/protocol/failure.ts";
import { next } from "../core/schedule/next.ts";
import { placeOf } from "../core/schedule/place.ts";
import type { Situation, Step, Stop } from "../core/schedule/situation.ts";
import { takeControlRequests } from "../store/lock/control.ts";
import { agentsInSession } from "../store/lock/sessions.ts";
import { closeByHand, ENDED_BY_USER, handTurnsOvertaken } from "../turns/by-hand.ts";
import type { Context } from "../turns/context.ts";
import type { Conversation } from "../turns/conversation.ts";
import { recover } from "../turns/recover.ts";
import { ActiveJobs } from "./active-jobs.ts";
import { botPhase, nextPhase } from "./bot-phase.ts";
import type { Controlled } from "./control.ts";
import { handleControl } from "./control.ts";
import { Holds } from "./holds.ts";
import type { EnginePorts } from "./ports.ts";
import { livePorts } from "./ports.ts";
import { leaveBehind } from "./start/carry-over.ts";
import type { PreflightOptions } from "./start/preflight.ts";

export type Ending = Stop | { kind: "interrupted" } | { kind: "failed"; error: unknown };

export interface EngineOptions extends PreflightOptions {
  /** Aborts on Ctrl-C. */
  signal: AbortSignal;
  /** The stop reasons at which the run sleeps until a message arrives, instead of ending. */
  lingerOn: Stop["kind"][];
  /** Called before the engine sleeps or stops. True while the user is being asked something. */
  atRest(): boolean;
  /** Called when no work is left to start. It may add some, or give a time at which the run is to call it again. */
  whenIdle?(goesOn: boolean): Promise<number | undefined>;
  /** Whether to lift the pauses for usage limits. */
  retryNow: boolean;
  /** Whether to check every provider's login, and ask about uncommitted changes, before any turn. */
  checkUpFront: boolean;
}

/** The run's main loop: carries out the scheduler's steps until it says to stop. */
export class Engine {
  private readonly jobs: ActiveJobs;

  private readonly holds: Holds;

  /** Once this is set nothing new starts, and the run ends when its jobs have. */
  private ending?: Ending;
  private begun = false;
  private stale = false;
  /** The state at the last "waiting" message, so that polling does not repeat it. */
  private waitedIn?: State;

  constructor(
    private readonly context: Context,
    private readonly options: EngineOptions,
    private readonly ports: EnginePorts = livePorts(context, options),
  ) {
    this.holds = new Holds(context);
    this.jobs = new ActiveJobs(context, ports, {
      turnEnded: (agent, conversation) => this.afterTurn(agent, conversation),
      failed: (error) => this.halt({ kind: "failed", error }, "the run failed"),
      changed: ports.waiter.notify,
    });
  }

  async run(): Promise<Ending> {
    const { context, options } = this;
    options.signal.addEventListener("abort", () => this.halt({ kind: "interrupted" }, "the run was stopped"));

    await recover(context);
    if (handTurns(context.state).length > 0) context.store.fold();
    for (const turn of handTurnsOvertaken(context)) await closeByHand(context, turn, ENDED_BY_USER);
    context.store.commit(leaveBehind(context.state, options.plan.scope, options.retryNow));
    if (options.signal.aborted) this.halt({ kind: "interrupted" }, "the run was stopped");
    while (!this.ending || this.jobs.busy) {
      await this.tick().catch(async (error) => {
        this.halt({ kind: "failed", error }, "the run failed");
        if (this.jobs.busy) await this.ports.waiter.wait();
      });
    }
    await this.ports.preflight.close();
    await this.ports.waiter.close();
    return this.finish(this.ending);
  }

  private async tick(): Promise<void> {
    const { context } = this;
    // A run that is ending ignores control requests. Their senders see it end, and take the lock themselves.
    const requests = this.ending ? [] : takeControlRequests(context.workspace);
    if (this.stale || context.store.outdated || requests.length > 0) await this.refresh();
    for (const received of requests) await handleControl(this.controlled(), received);
    this.jobs.stopOvertaken(context.store.preview().state);
    await this.carryOut(this.ending ? { kind: "wait" } : next(this.situation()));
  }

  private async carryOut(step: Step): Promise<void> {
    const { context } = this;
    if (step.kind === "fold") return context.store.fold();
    if (step.kind === "wait" && step.until && !this.jobs.busy)
      context.emit({ kind: "waiting", for: "provider", until: step.until });
    if (step.kind === "wait" && !step.until && !this.jobs.busy && !this.ending)
      context.emit({ kind: "waiting", for: "user" });
    if (step.kind === "wait" && !this.ending) this.options.atRest();
    if (step.kind === "wait") return this.wait(step.until);
    if (step.kind === "stop") return this.jobs.busy ? this.wait() : this.stop(step.stop);
    if (!this.begun) {
      this.begun = true;
      if (this.options.checkUpFront) await this.ports.preflight.checkUpFront();
      return context.store.commit([{ kind: "run-started", scope: this.options.plan.scope }]);
    }
    switch (step.kind) {
      case "bot-phase":
        return botPhase(context);
      case "advance":
        return context.store.commit([nextPhase(context.state)]);
      case "turn": {
        const clearance = await this.ports.preflight.clears(step);
        if (clearance === "clear") this.jobs.startTurn(step);
        return clearance === "wait" ? this.wait() : undefined;
      }
      case "gate":
        this.stale = true;
        return this.jobs.startGates(step.task);
      case "retry": {
        const feedback = { cause: "its last turn made no progress", evidence: "" };
        const tasks = step.tasks.flatMap((id) => context.state.tasks.get(id) ?? []);
        return context.store.commit(tasks.flatMap((task) => sendBack(context.state, task, feedback)));
      }
    }
  }

  private situation(): Situation {
    const { context, options } = this;
    const { state: preview, events } = context.store.preview();
    const away = new Set([...this.holds.agents, ...agentsInSession(context.workspace)]);
    const { gating } = this.jobs;
    return {
      state: context.state,
      preview,
      unfolded: events.length > 0,
      plan: options.plan,
      now: Date.now(),
      gating,
      away,
      choices: this.ports.preflight.agents.models.of,
      lingers: options.lingerOn.length > 0,
    };
  }

  private controlled(): Controlled {
    const { context, jobs, holds } = this;
    const { plan } = this.options;
    const inPlace = (task?: string): boolean => !!task && placeOf(context.state, task, plan) === "in-place";
    return {
      ...{ context, plan, jobs, holds },
      projectInUse: () => [...headlessTurns(context.state).map(({ task }) => task), ...jobs.gating].some(inPlace),
      stopRun: () => this.halt({ kind: "interrupted" }, "the user stopped the run"),
    };
  }

  private afterTurn(agent: string, { outcome, subscription }: Conversation): void {
    const { agents } = this.ports.preflight;
    const turn = this.jobs.turns.get(agent)?.turn;
    if (turn?.using && subscription?.credits === "in-use") agents.creditsInUse(turn.using.provider);
    if (outcome.kind !== "login" && outcome.kind !== "unusable") return;
    if (turn && agents.models.ruleOut(turn, outcome.detail)) return;
    if (outcome.kind === "login") this.halt({ kind: "failed", error: new Failure(outcome.detail) }, "a login failed");
    if (outcome.kind === "unusable") {
      this.holds.set(agent, outcome);
      // A temp's failure holds its whole role, as every other copy would fail in the same way.
      if (taskOfTemp(this.context.state.team, agent)) this.ending ??= { kind: "failed", error: this.holds.failure };
    }
  }

  private halt(ending: Ending, why: string): void {
    this.ending ??= ending;
    this.jobs.stopAll(why);
    this.ports.waiter.notify();
  }

  private async wait(until?: number): Promise<void> {
    const { context, jobs } = this;
    if (this.ending && !jobs.busy) return;
    // The rooms are reread at the end of each headless turn, so watch them only when idle or waiting for a person.
    const watchesRooms = !jobs.busy || handTurns(context.state).length > 0;
    const markStale = (): void => {
      this.stale = true;
    };
    const times = [until, context.store.rescanAt].filter((time) => time !== undefined);
    await this.ports.waiter.wait(
      times.length > 0 ? Math.min(...times) : undefined,
      watchesRooms ? markStale : undefined,
    );
    if (times.length > 0) markStale();
  }

  private async stop(stop: Stop): Promise<void> {
    const { context, options } = this;
    if (stop.kind !== "as-asked") {
      await this.refresh();
      if (next(this.situation()).kind !== "stop") return;
    }
    const { until } = options.plan.limits;
    const timeLeft = until === undefined || Date.now() < until;
    const before = context.state;
    const again = await options.whenIdle?.(timeLeft && (stop.kind === "finished" || stop.kind === "waiting"));
    if (context.state !== before) return;
    const error = stop.kind === "limit" ? undefined : this.holds.failure;
    const asking = !error && options.atRest() && stop.kind === "waiting";
    if (error || !timeLeft || !(asking || again || options.lingerOn.includes(stop.kind))) {
      this.ending ??= error ? { kind: "failed", error } : stop;
      return;
    }
    if (!asking) this.ports.preflight.noteIdle();
    const waitsFor = stop.kind === "waiting" ? "user" : again ? "github" : "message";
    if (!again || this.waitedIn !== context.state) context.emit({ kind: "waiting", for: waitsFor });
    this.waitedIn = context.state;
    await this.wait(again ? Math.min(again, until ?? again) : until);
  }

  private async refresh(): Promise<void> {
    this.stale = false;
    await this.context.store.refresh();
  }

  /** An interrupted or failed run stays open in the journal, so that the next goes on with what it has spent. */
  private finish(ending: Ending): Ending {
    const { context, options } = this;
    if (ending.kind === "failed" || ending.kind === "interrupted") return ending;
    const closing = context.state.run
      ? [{ kind: "run-ended", reason: ending.kind === "limit" ? ending.reason : ending.kind } as const]
      : [];
    if (options.plan.onlyPhase) context.store.commit(closing);
    else context.store.fold(...closing);
    return ending;
  }
}
