import { type State, workOf } from "../../core/board/state.ts";
import { parallelStarted } from "../../core/board/workflow/parallel.ts";
import { EXIT, Failure } from "../../core/protocol/failure.ts";
import { agendaOf } from "../../core/schedule/agenda.ts";
import { nextPhase } from "../../engine/bot-phase.ts";
import { type Ending, Engine, type EngineOptions } from "../../engine/engine.ts";
import { withHooks } from "../../engine/hooks/hooks.ts";
import { resumes } from "../../engine/start/carry-over.ts";
import { guardUsersKeys } from "../../providers/start/extras.ts";
import { sendControl } from "../../store/lock/control.ts";
import type { Holder } from "../../store/lock/lock.ts";
import type { Workspace } from "../../store/workspace.ts";
import { Context, type Ports } from "../../turns/context.ts";
import { tidy } from "../../turns/folders/tidy.ts";
import { recover } from "../../turns/recover.ts";
import type { OpenRemote } from "../../turns/remote.ts";
import type { RunEvent } from "../../turns/run-event.ts";
import { openContext } from "../fold.ts";
import { Delivery } from "../github/delivery.ts";
import { readPullRecord } from "../github/record.ts";
import { exemptLocalState } from "../install/lint-exemptions.ts";
import { type Need, needsOf } from "../queries/needs.ts";
import { looseRoleNotes } from "../team/loose-roles.ts";
import { changesPolicy, confirmPowers, outsidePolicy } from "./consent.ts";
import { trackGoalParallel } from "./goal-parallel.ts";
import { keepAwake } from "./keep-awake.ts";
import { allLanded, goalsToLand, landGoals } from "./land-verified.ts";
import { endOf, keepLastRun, type LastRun, readLastRun } from "./last-run.ts";
import { leaveWaiting } from "./left-waiting.ts";
import { type Live, trackLive } from "./live.ts";
import { Notifier } from "./notify.ts";
import { isolates, planRun, trackUnlanded } from "./plan.ts";
import { type RunTally, type Summary, summarize, updateTally } from "./summary.ts";

export interface RunRequest {
  /** The task to work on. Unset: everything. */
  task?: string;
  rounds?: number;
  /** Carry out the next phase only. */
  step?: boolean;
  parallel?: number;
  /** True for `--isolate`, false for `--in-place`. */
  isolate?: boolean;
  /** A person takes the turn in their own session. */
  byHand?: boolean;
  budget?: number;
  until?: number;
  /** The stop reasons at which the run sleeps for a message instead of ending. */
  lingerOn?: EngineOptions["lingerOn"];
  /** Answers the start's questions, but never whether something may run outside the sandbox. */
  yes?: boolean;
  /** What isolated work does about uncommitted changes. */
  changes?: "take" | "leave";
  /** Do all lazy checks at the start, because nobody will be there to answer later. */
  checkUpFront?: boolean;
  /** The start screen has said whether the sandbox works. */
  sandboxShown?: boolean;
  /** How long a first turn waits for the checks. Unset: a minute. */
  preflightMs?: number;
  /** Try a provider that is paused for its usage limit. */
  retryNow?: boolean;
  /** Merge the goal into the user's branch if it ends `verified`. False takes back what an earlier run was told. */
  land?: boolean;
  /** Follow the pull requests of its goals. */
  watch?: boolean;
  /** Hands execute turns and checks to other machines. */
  remote?: OpenRemote;
  tools?: Ports["tools"];
}

/** Whoever is watching the run. */
export interface RunObserver {
  signal: AbortSignal;
  hear(event: RunEvent, live: Live): void;
  /** Only set when someone is there to answer. */
  confirm?(question: string): Promise<boolean>;
  /** Called repeatedly with all that needs the user. While it returns true, the run does not end as waiting. */
  ask?(needs: Need[]): boolean;
}

export type Ran = { kind: "ran"; ending: Ending; summary: Summary; exitCode: number } | { kind: "busy"; run: Holder };

export async function run(workspace: Workspace, request: RunRequest, observer: RunObserver): Promise<Ran> {
  const tracker = trackLive(workspace);
  const { live } = tracker;
  const awake = keepAwake();
  const tally: RunTally = { finished: new Set(), cancelled: new Map(), run: null };
  let notifier: Notifier | undefined;
  const context = await openContext(workspace, "run", (event) => {
    for (const listener of [tracker, awake, notifier]) listener?.hear(event);
    updateTally(tally, event);
    if (event.kind === "committed") trackUnlanded(plan, event);
    if (request.parallel) trackGoalParallel(workspace, request.parallel, event);
    if (event.kind === "committed" && !request.parallel)
      plan.parallel = Math.max(plan.parallel, parallelStarted(event.commit));
    if (event.kind === "terms") keepLastRun(workspace, terms());
    observer.hear(event, live);
  });
  if (!(context instanceof Context)) return { kind: "busy", run: context };

  const start = context.state;
  const last = readLastRun(workspace);
  const budget = request.budget ?? (resumes(start, request.task ? [request.task] : []) ? last?.budget : undefined);
  const attended = !!observer.confirm || !!request.lingerOn?.length;
  const plan = await planRun(context, { ...request, budget }, attended).catch((error) => {
    context.store.journal.close();
    throw error;
  });
  Object.assign(live, { isolated: isolates(plan), changes: request.changes, watches: request.watch });
  const terms = (): Omit<LastRun, "pid"> => ({
    budget,
    limits: plan.limits,
    subscription: live.subscription ?? last?.subscription,
  });
  const atRest = (): boolean => {
    if (!observer.ask && !context.settings.config.notify) return false;
    const { state } = context.store.preview();
    const needs = needsOf(state, agendaOf(state, plan.scope), context.settings, live.holds);
    notifier?.needs(needs);
    return observer.ask?.(needs) ?? false;
  };

  const toLand = request.step ? [] : goalsToLand(workspace, start, request);

  let ran: Ran;
  try {
    for (const note of looseRoleNotes(workspace)) context.note(note);
    if (!request.land && toLand.length > 0)
      context.note(`${toLand.join(", ")} will be landed if verified, as you asked earlier. To cancel that: --no-land`);
    await confirmPowers(context, request, observer);
    guardUsersKeys();
    exemptLocalState(workspace);
    if (!request.step) notifier = new Notifier(context);
    context.store.journal.refreshBoard();
    context.ports.tools = request.tools;
    context.ports.remote = await request.remote?.(context, (room) => {
      // Unless the user has set `parallel`, use the workers' total capacity.
      if (request.parallel || context.settings.config.parallel > 1 || room <= plan.parallel) return;
      plan.parallel = room;
      sendControl(workspace, { kind: "refresh" });
    });
    if (!context.repo && (request.parallel ?? context.settings.config.parallel) > 1)
      context.note("This is not a git repository, so tasks that work in the project's folder take turns.");
    const delivery = new Delivery(context, plan, !!request.watch, (occasion, text) => notifier?.send(occasion, text));
    // A run on one pull request ends with it, where `--watch` would otherwise sleep for ever.
    const endsWithPull = !!request.task && !!readPullRecord(workspace, workOf(start, request.task).root ?? "");
    const engine = new Engine(context, {
      plan,
      signal: observer.signal,
      lingerOn: (request.lingerOn ?? []).filter((stop) => !endsWithPull || stop !== "finished"),
      whenIdle: request.step ? undefined : (goesOn) => delivery.whenIdle(goesOn),
      takesChanges: changesPolicy(context, request, observer),
      askOutside: outsidePolicy(workspace, observer),
      sandboxShown: request.sandboxShown,
      preflightMs: request.preflightMs,
      atRest,
      checkUpFront: !!request.checkUpFront,
      retryNow: !!request.retryNow,
    });
    const ending = await withHooks(context, observer.signal, () => engine.run());
    if (ending.kind === "finished") await tidy(workspace, context.repo, context.state);
    const isolate = request.isolate ?? ((request.parallel ?? 1) > 1 || undefined);
    leaveWaiting(workspace, ending.kind === "waiting" ? { task: request.task, isolate } : undefined);
    const summary = await summarize(context, { ...tally, ...live, ...terms(), start, scope: plan.scope, isolate });
    ran = { kind: "ran", ending, summary, exitCode: exitCodeOf(ending, summary) };
    if (delivery.fellShort) ran.exitCode ||= EXIT.waiting;
    const end = { at: Date.now(), ...endOf(ending), exitCode: ran.exitCode };
    if (tally.run || ending.kind === "failed" || ending.kind === "limit")
      keepLastRun(workspace, { ...terms(), end: { ...end, spend: summary.spend } });
  } finally {
    await context.remote?.close();
    awake.close();
    tracker.close();
    context.store.journal.close();
  }
  if ((request.land || toLand.length > 0) && ran.ending.kind !== "interrupted" && ran.ending.kind !== "failed") {
    const reported = request.land ? ran.summary.reports.map(({ id }) => id) : [];
    ran.summary = await landGoals(workspace, ran.summary, [...new Set([...toLand, ...reported])]);
    if (!allLanded(ran.summary)) ran.exitCode ||= EXIT.waiting;
  }
  await notifier?.ended(ran.ending, ran.summary);
  return ran;
}

/** Closes an agent phase without its remaining turns. */
export async function skipPhase(workspace: Workspace): Promise<State | Holder> {
  const context = await openContext(workspace, "run", () => {});
  if (!(context instanceof Context)) return context;
  try {
    const { state } = context;
    if (state.phase % 2 === 1)
      throw new Failure(`Phase ${state.phase} is the bot's, and has no turns to skip. Run it with: rounds step`);
    await recover(context);
    context.store.commit([nextPhase(state)]);
    return context.state;
  } finally {
    context.store.journal.close();
  }
}

const EXIT_CODES: Record<Ending["kind"], number> = {
  finished: EXIT.finished,
  "as-asked": EXIT.finished,
  waiting: EXIT.waiting,
  limit: EXIT.limit,
  interrupted: EXIT.interrupted,
  failed: EXIT.error,
};

function exitCodeOf(ending: Ending, { cancelled }: Summary): number {
  if (ending.kind === "failed" && ending.error instanceof Failure) return ending.error.exitCode;
  // A run in which an agent cancelled one of the user's tasks does not exit as finished.
  return EXIT_CODES[ending.kind] === EXIT.finished && cancelled.length > 0 ? EXIT.waiting : EXIT_CODES[ending.kind];
}
