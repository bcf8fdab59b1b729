import { type Run, type State, workOf } from "../../core/board/state.ts";
import { statusOf } from "../../core/board/waits.ts";
import { BOT, USER } from "../../core/protocol/message/message.ts";
import { NO_SPEND, type Spend } from "../../core/protocol/outcome.ts";
import type { Task } from "../../core/protocol/task.ts";
import { agendaOf } from "../../core/schedule/agenda.ts";
import { resumes } from "../../engine/start/carry-over.ts";
import { unlandedGoals } from "../../system/git/land-goal.ts";
import type { Context } from "../../turns/context.ts";
import type { RunEvent } from "../../turns/run-event.ts";
import { type Need, needsOf } from "../queries/needs.ts";
import { branchesBesides } from "../report/heads.ts";
import { type GoalReport, goalReport } from "../report/report.ts";
import type { AutoLanding } from "./land-verified.ts";
import type { Live } from "./live.ts";

export interface Summary {
  rounds: number;
  /** The task that the run was asked for. */
  goal?: string;
  /** Whether its options, and not the config, asked for worktrees. */
  isolate?: boolean;
  /** The next phase. */
  at: Pick<State, "round" | "phase">;
  done: string[];
  /** The user's own tasks that an agent cancelled. */
  cancelled: { id: string; by: string }[];
  /** The report on each goal that it finished, and on the task that it was asked for. */
  reports: GoalReport[];
  /** Other finished tasks that have concerns or are not verified. */
  withConcerns: Pick<Task, "id" | "concerns" | "proof">[];
  /** What `--land` did. */
  landings?: AutoLanding[];
  open: number;
  spend: Spend;
  subscription?: boolean;
  needs: Need[];
  /** Where the work is that no report covers: the branches that wait to be landed, and whether the project's files changed. */
  branches: string[];
  inPlace: boolean;
}

/** What a summary needs that the state no longer has once the run is over. */
export interface RunTally {
  run: Run | null;
  finished: Set<string>;
  /** As in the summary, by task. */
  cancelled: Map<string, string>;
}

export function updateTally(tally: RunTally, event: RunEvent): void {
  if (event.kind !== "committed") return;
  const { commit, after } = event;
  if (tally.run || commit.events.some(({ kind }) => kind === "run-started")) tally.run = after.run ?? tally.run;
  for (const change of commit.events) {
    if (change.kind !== "task-changed" || !change.set.status) continue;
    const { id, by, set } = change;
    if (set.status === "done") tally.finished.add(id);
    const overruled =
      set.status === "cancelled" && by !== USER && by !== BOT && after.tasks.get(id)?.created_by === USER;
    if (overruled) tally.cancelled.set(id, by);
    else tally.cancelled.delete(id);
  }
}

type Ended = RunTally & Pick<Live, "subscription" | "holds"> & { start: State; scope: string[]; isolate?: boolean };

export async function summarize(
  context: Context,
  { start, run, finished, cancelled, scope, subscription, holds, isolate }: Ended,
): Promise<Summary> {
  const { state, repo } = context;
  const preview = context.store.preview().state;
  const agenda = agendaOf(preview, scope);
  const done = [...finished].filter((id) => (state.tasks.get(id)?.status ?? "done") === "done");
  const [goal = ""] = scope;
  const goals = [...scope, ...done.filter((id) => workOf(state, id).root === id)];
  const reports = await reportsOn(context, goals);
  const covered = new Set(reports.flatMap(({ id, tasks }) => [id, ...tasks.map((task) => task.id)]));
  const changedInPlace = [...state.work].some(
    ([id, work]) => work.changed && !work.branch && !covered.has(id) && work.spend !== start.work.get(id)?.spend,
  );
  return {
    rounds: state.round - start.round + (state.phase === 1 || state === start ? 0 : 1),
    at: { round: state.round, phase: state.phase },
    goal: scope.length === 1 ? goal : undefined,
    isolate,
    done,
    cancelled: [...cancelled].map(([id, by]) => ({ id, by })),
    reports,
    withConcerns: done
      .flatMap((id) => (covered.has(id) ? [] : (state.tasks.get(id) ?? [])))
      .filter(({ concerns, proof }) => concerns || (proof && proof !== "verified"))
      .map(({ id, concerns, proof }) => ({ id, concerns, proof })),
    open: agenda.open.length,
    spend: (run ?? (start.run && resumes(start, scope) ? start.run : undefined))?.spend ?? NO_SPEND,
    subscription,
    needs: needsOf(preview, agenda, context.settings, holds),
    branches: repo && state.nextTask > 1 ? branchesBesides(reports, await unlandedGoals(repo)) : [],
    inPlace: changedInPlace,
  };
}

/** One report for each goal that these tasks serve. */
export async function reportsOn(context: Context, tasks: string[]): Promise<GoalReport[]> {
  const { workspace, settings, state, repo } = context;
  const view = { workspace, settings, state, preview: context.store.preview() };
  const goals = new Set(tasks.filter((id) => statusOf(state, id)).map((id) => workOf(state, id).root ?? id));
  const reports: GoalReport[] = [];
  for (const goal of goals) reports.push(await goalReport(view, repo, goal));
  return reports;
}
