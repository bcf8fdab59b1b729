import { type State, workOf } from "../../core/board/state.ts";
import { parallelWanted } from "../../core/board/workflow/parallel.ts";
import { Failure } from "../../core/protocol/failure.ts";
import type { Config } from "../../core/protocol/settings/config.ts";
import type { Limits, RunPlan } from "../../core/schedule/situation.ts";
import type { Repo } from "../../system/git/repo.ts";
import { tryGit } from "../../system/git/run.ts";
import { isolatedGoals } from "../../turns/folders/goal-branch.ts";
import type { RunEvent } from "../../turns/run-event.ts";
import type { RunRequest } from "./run.ts";

/** What a plan is made from. A run's context is one. */
export interface PlanSource {
  settings: { config: Config };
  state: State;
  repo: Repo | undefined;
}

/**
 * Resolves a request into its scope, limits and isolation. Runs, dry runs, the start screen and turns by hand all use
 * this. It has no side effects.
 */
export async function planRun(source: PlanSource, request: RunRequest, attended = false): Promise<RunPlan> {
  const { state } = source;
  const { config } = source.settings;
  return {
    scope: request.task ? [request.task] : [],
    lastRound: request.rounds && state.round + request.rounds - 1,
    onlyPhase: request.step ? state.phase : undefined,
    parallel: parallelOf(config, state, request),
    parallelChecks: config.parallel_checks,
    limits: limitsOf(config, request),
    worktrees: await worktreesOf(source, request),
    attended,
  };
}

export const parallelOf = (config: Config, state: State, request: RunRequest = {}): number =>
  request.parallel ?? Math.max(config.parallel, parallelWanted(state, request.task));

export function limitsOf({ limits }: Config, { budget, until }: RunRequest = {}): Limits {
  const { budget_usd, tokens, turns, stall_rounds, weekly_percent } = limits;
  return { usd: budget ?? budget_usd, tokens, turns, stallRounds: stall_rounds, weeklyPercent: weekly_percent, until };
}

async function worktreesOf({ repo, settings, state }: PlanSource, request: RunRequest): Promise<RunPlan["worktrees"]> {
  const asked = request.isolate ?? settings.config.isolate;
  if (!repo && asked)
    throw new Failure(
      `Isolated work needs a git repository. Run git init and commit${request.remote ? "" : ", or use --in-place"}.`,
    );
  if (!repo) return undefined;
  const unlanded = await isolatedGoals(repo, state);
  // A workflow's own `parallel` does not count here, as the workflow sets its own isolation.
  const sideBySide = (request.parallel ?? settings.config.parallel) > 1 && request.isolate !== false;
  if (asked || sideBySide) return { isolate: "everyone", unlanded };
  const byDefault = asked === undefined && !request.byHand && (await isCommitted(repo));
  return { isolate: byDefault ? "agents" : "nobody", unlanded };
}

/** Whether a worktree would have the project in it. */
const isCommitted = async ({ top, prefix }: Repo): Promise<boolean> =>
  (await tryGit(top, ["cat-file", "-e", `HEAD:${prefix}`])).code === 0;

export const isolates = ({ worktrees }: Pick<RunPlan, "worktrees">): boolean =>
  !!worktrees && worktrees.isolate !== "nobody";

/** Once a goal has work on its branch, its later turns go there too, whoever takes them. */
export function trackUnlanded({ worktrees }: RunPlan, event: RunEvent): void {
  if (!worktrees || event.kind !== "committed" || !event.commit.events.some(({ kind }) => kind === "turn-ended"))
    return;
  for (const { task = "" } of event.after.turns.values()) {
    const { branch, changed } = workOf(event.after, task);
    if (branch && changed) worktrees.unlanded.add(branch.goal);
  }
}
