import type { State } from "../board/state.ts";
import { nextPhase } from "../engine/bot-phase.ts";
import { Context, type RunEvent } from "../engine/context.ts";
import { type Ending, Engine, type EngineOptions } from "../engine/engine.ts";
import { withHooks } from "../engine/hooks.ts";
import { recover } from "../engine/recover.ts";
import { doubtsAbout } from "../engine/trust.ts";
import { unlandedGoals } from "../git/land-goal.ts";
import { EXIT, Failure } from "../protocol/failure.ts";
import type { Orders } from "../schedule/situation.ts";
import type { Holder } from "../workspace/lock.ts";
import type { Setup } from "../workspace/setup.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { openContext } from "./fold.ts";
import { readManifest } from "./install/manifest.ts";
import { type Live, trackLive } from "./live.ts";
import { type Summary, summarize } from "./summary.ts";

export interface RunRequest {
  /** The task to work on. Unset: everything. */
  task?: string;
  rounds?: number;
  /** Carry out the next phase only. */
  step?: boolean;
  parallel?: number;
  isolate?: boolean;
  budget?: number;
  until?: number;
  /** When the run sleeps for a message instead of ending. */
  lingerOn?: EngineOptions["lingerOn"];
  /** Confirms a cloned workspace's commands. */
  yes?: boolean;
  /** What isolated work does about uncommitted changes. */
  changes?: "take" | "leave";
  /** Check at the start what would otherwise be checked when it is first needed: nobody will be there then. */
  foresee?: boolean;
}

/** Whoever is watching the run. */
export interface Audience {
  signal: AbortSignal;
  hear(event: RunEvent, live: Live): void;
  /** Only set when someone is there to answer. */
  confirm?(question: string): Promise<boolean>;
  askUser?(): Promise<boolean>;
}

export type Ran = { kind: "ran"; ending: Ending; summary: Summary; exitCode: number } | { kind: "busy"; run: Holder };

export async function run(workspace: Workspace, request: RunRequest, audience: Audience): Promise<Ran> {
  const tracker = trackLive(workspace);
  const finished = new Set<string>();
  let lastRun: State["run"] = null;
  const context = await openContext(workspace, "run", (event) => {
    tracker.hear(event);
    if (event.kind === "committed") {
      lastRun = event.after.run ?? event.before.run ?? lastRun;
      for (const change of event.commit.events)
        if (change.kind === "task-changed" && change.set.status === "done") finished.add(change.id);
    }
    audience.hear(event, tracker.live);
  });
  if (!(context instanceof Context)) return { kind: "busy", run: context };

  try {
    const start = context.state;
    await confirmPowers(context, request, audience);
    context.writer.refreshBoard();
    const orders = ordersFor(context.setup, start, request, !!audience.confirm || !!request.lingerOn?.length);
    orders.worktrees = await worktreesFor(context, request, orders);
    const engine = new Engine(context, {
      orders,
      signal: audience.signal,
      lingerOn: request.lingerOn ?? [],
      takesChanges: changesPolicy(workspace, request, audience),
      askUser: audience.askUser,
      foresee: !!request.foresee,
    });
    const ending = await withHooks(context, audience.signal, () => engine.run());
    const summary = await summarize(context, {
      start,
      run: lastRun,
      finished,
      scope: orders.scope,
      subscription: tracker.live.subscription,
    });
    return { kind: "ran", ending, summary, exitCode: EXIT_CODES[ending.kind] };
  } finally {
    tracker.close();
    context.writer.close();
  }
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
    context.writer.commit([nextPhase(state)]);
    return context.state;
  } finally {
    context.writer.close();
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

export function ordersFor({ config }: Setup, state: State, request: RunRequest, attended: boolean): Orders {
  const { budget_usd, tokens, turns, stall_rounds } = config.limits;
  return {
    scope: request.task ? [request.task] : [],
    lastRound: request.rounds && state.round + request.rounds - 1,
    onlyPhase: request.step ? state.phase : undefined,
    parallel: request.parallel ?? config.parallel,
    parallelChecks: config.parallel_checks,
    limits: { usd: request.budget ?? budget_usd, tokens, turns, stallRounds: stall_rounds, until: request.until },
    attended,
  };
}

async function worktreesFor(context: Context, request: RunRequest, { parallel }: Orders): Promise<Orders["worktrees"]> {
  const { repo, setup, state, workspace } = context;
  const isolate = request.isolate || setup.config.isolate;
  if (repo) {
    const mayHaveBranches = state.nextTask > 1;
    return { always: isolate || parallel > 1, unlanded: new Set(mayHaveBranches ? await unlandedGoals(repo) : []) };
  }
  if (isolate)
    throw new Failure(
      `Isolated work needs git, and ${workspace.project} is not a git repository. Run git init and commit, or work in place.`,
    );
  if (parallel > 1)
    context.note("This is not a git repository, so tasks that work in the project's folder take turns.");
  return undefined;
}

async function confirmPowers(
  { workspace, setup, repo }: Context,
  { yes }: RunRequest,
  { confirm }: Audience,
): Promise<void> {
  const doubt = await doubtsAbout(workspace, setup, repo);
  if (!doubt) return;
  const list = `This workspace came from elsewhere, and would run or allow these with your rights:\n${doubt.powers.map((power) => `  ${power}`).join("\n")}`;
  if (!yes && !(await confirm?.(`${list}\nGo on?`)))
    throw new Failure(`${list}\nTo confirm them, run again with --yes.`, EXIT.waiting);
  doubt.confirm();
}

/** Asks once, and not about the skills that `init` put in the project. */
function changesPolicy(
  workspace: Workspace,
  { changes }: RunRequest,
  { confirm }: Audience,
): EngineOptions["takesChanges"] {
  let takes = changes && changes === "take";
  return async (dirty) => {
    const files = dirty.filter((file) => !(file in readManifest(workspace.root).skills));
    if (files.length === 0) return false;
    const list = `Isolated work starts from your last commit, and these changes are not in it: ${files.slice(0, 8).join(", ")}${files.length > 8 ? ` and ${files.length - 8} more` : ""}.`;
    takes ??= await confirm?.(`${list}\nTake them along?`);
    if (takes !== undefined) return takes;
    throw new Failure(`${list} Commit them, or run again with --take-changes or --leave-changes.`, EXIT.waiting);
  };
}
