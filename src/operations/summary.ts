import type { Run, State } from "../board/state.ts";
import type { Context } from "../engine/context.ts";
import { unlandedGoals } from "../git/land-goal.ts";
import { NO_SPEND, type Spend } from "../protocol/outcome.ts";
import type { Task } from "../protocol/task.ts";
import { agendaOf } from "../schedule/agenda.ts";
import { type Need, needsOf } from "./needs.ts";

export interface Summary {
  rounds: number;
  /** The next phase. */
  at: Pick<State, "round" | "phase">;
  done: string[];
  /** What the run finished that its authors had doubts about. */
  concerns: Pick<Task, "id" | "concerns">[];
  /** The report on the task that the run was asked for. */
  report?: string;
  open: number;
  spend: Spend;
  subscription?: boolean;
  needs: Need[];
  /** Where the work is: the goal branches that wait to be landed, and whether the project's own files changed. */
  branches: string[];
  inPlace: boolean;
}

interface Course {
  start: State;
  run: Run | null;
  finished: Set<string>;
  scope: string[];
  subscription?: boolean;
}

export async function summarize(
  context: Context,
  { start, run, finished, scope, subscription }: Course,
): Promise<Summary> {
  const { state, repo } = context;
  const preview = context.preview().state;
  const agenda = agendaOf(preview, scope);
  const done = [...finished].filter((id) => (state.tasks.get(id)?.status ?? "done") === "done");
  const [goal = ""] = scope;
  const changedInPlace = [...state.work].some(
    ([id, work]) => work.changed && !work.branch && work.spend !== start.work.get(id)?.spend,
  );
  return {
    rounds: state.round - start.round + (state.phase === 1 || state === start ? 0 : 1),
    at: { round: state.round, phase: state.phase },
    done,
    concerns: done.map((id) => ({ id, concerns: state.tasks.get(id)?.concerns })).filter(({ concerns }) => concerns),
    report: finished.has(goal) ? state.work.get(goal)?.summary : undefined,
    open: agenda.open.length,
    spend: run?.spend ?? NO_SPEND,
    subscription,
    needs: needsOf(preview, agenda),
    branches: repo && state.nextTask > 1 ? await unlandedGoals(repo) : [],
    inPlace: changedInPlace,
  };
}
