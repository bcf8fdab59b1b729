import { type Run, type State, workOf } from "../../core/board/state.ts";
import { BOT, USER } from "../../core/protocol/message/message.ts";
import { NO_SPEND, type Spend } from "../../core/protocol/outcome.ts";
import type { Task } from "../../core/protocol/task.ts";
import { agendaOf } from "../../core/schedule/agenda.ts";
import { resumes } from "../../engine/start/carry-over.ts";
import { unlandedGoals } from "../../system/git/land-goal.ts";
import type { Context, RunEvent } from "../../turns/context.ts";
import { type Need, needsOf } from "../queries/needs.ts";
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
  /** What the run finished that its authors had doubts about. */
  concerns: Pick<Task, "id" | "concerns">[];
  /** The reports on the goals that it finished, and on the task that it was asked for. */
  reports: { id: string; text: string }[];
  open: number;
  spend: Spend;
  subscription?: boolean;
  needs: Need[];
  /** Where the work is: the goal branches that wait to be landed, and whether the project's own files changed. */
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
    goal: scope.length === 1 ? goal : undefined,
    isolate,
    done,
    cancelled: [...cancelled].map(([id, by]) => ({ id, by })),
    concerns: done.map((id) => ({ id, concerns: state.tasks.get(id)?.concerns })).filter(({ concerns }) => concerns),
    reports: done.flatMap((id) => {
      const { root, summary: text } = workOf(state, id);
      return text && (root === id || id === goal) ? [{ id, text }] : [];
    }),
    open: agenda.open.length,
    spend: (run ?? (start.run && resumes(start, scope) ? start.run : undefined))?.spend ?? NO_SPEND,
    subscription,
    needs: needsOf(preview, agenda, context.settings, holds),
    branches: repo && state.nextTask > 1 ? await unlandedGoals(repo) : [],
    inPlace: changedInPlace,
  };
}
