import { openTasks, type State, workOf } from "../../core/board/state.ts";
import { Failure } from "../../core/protocol/failure.ts";
import { isFinished } from "../../core/protocol/task.ts";
import { loadState } from "../../store/journal/history.ts";
import type { Workspace } from "../../store/workspace.ts";
import { land, planLanding } from "../land/land.ts";
import { repoOf } from "../repo.ts";
import { type ReportHead, reportHead } from "../report/report.ts";
import type { RunRequest } from "./run.ts";
import type { Summary } from "./summary.ts";
import { wantedLanded, wantLanded } from "./to-land.ts";

/** What `--land` did with a goal. `head` is its report as it then stands. */
export type AutoLanding = { head: ReportHead } & (
  | { kind: "landed" }
  | { kind: "unfinished" | "not-verified" | "nothing" | "in-place" }
  | { kind: "refused"; reason: string }
);

/** Merges a goal into the user's branch without asking, but only if it is `verified`. */
export async function landVerified(workspace: Workspace, goal: string): Promise<AutoLanding> {
  const repo = await repoOf(workspace);
  const readHead = (): Promise<ReportHead> => reportHead({ workspace, state: loadState(workspace).state }, repo, goal);
  const head = await readHead();
  if (head.status !== "done") return { kind: "unfinished", head };
  if (head.where.kind === "landed") return { kind: "landed", head };
  if (head.where.kind === "nowhere") return { kind: "nothing", head };
  // It may hold an edit of the user's, which is never committed unasked.
  if (head.where.kind === "in-place" && head.where.uncommitted) return { kind: "in-place", head };
  if (head.proof !== "verified") return { kind: "not-verified", head };
  try {
    const plan = await planLanding(workspace, head.id);
    if (!plan) return { kind: "nothing", head };
    if (plan.open.length > 0) return { kind: "unfinished", head };
    await land(workspace, plan, { kind: "merge", unattended: true });
    return { kind: "landed", head: await readHead() };
  } catch (error) {
    if (error instanceof Failure) return { kind: "refused", reason: error.message, head };
    throw error;
  }
}

export function describeLanding(landing: AutoLanding): string {
  const { id, proof = "unverified" } = landing.head;
  switch (landing.kind) {
    case "landed":
      return `${id} is landed.`;
    case "unfinished":
      return `${id} was not landed: it is not finished.`;
    case "nothing":
      return `${id} was not landed: it has no work that waits.`;
    case "in-place":
      return `${id} was not landed: its work is in the project's folder, where only you commit. See it with: rounds land ${id}`;
    case "not-verified":
      return `${id} was not landed: it is ${proof}, and --land takes only verified work. Land it yourself with: rounds land ${id}`;
    case "refused":
      return `${id} was not landed. ${landing.reason}`;
  }
}

/**
 * The goals that this run is to land. `--land` holds through any restart, until its goal is finished or a run says
 * `--no-land`.
 */
export function goalsToLand(
  workspace: Workspace,
  state: State,
  { task, land }: Pick<RunRequest, "task" | "land">,
): string[] {
  const goalsOf = (ids: string[]): string[] => [...new Set(ids.flatMap((id) => workOf(state, id).root ?? []))];
  if (land !== undefined) wantLanded(workspace, goalsOf(task ? [task] : openTasks(state).map(({ id }) => id)), land);
  const inScope = goalsOf(task ? [task] : [...state.tasks.keys()]);
  return wantedLanded(workspace).filter((id) => inScope.includes(id) && state.tasks.get(id)?.status !== "cancelled");
}

/** Lands these goals, once the run has released the workspace's lock. */
export async function landGoals(workspace: Workspace, summary: Summary, goals: string[]): Promise<Summary> {
  const landings: AutoLanding[] = [];
  for (const id of goals) {
    const landing = await landVerified(workspace, id);
    if (isFinished(landing.head.status)) wantLanded(workspace, [id], false);
    landings.push(landing);
  }
  const headOf = (id: string) => landings.find(({ head }) => head.id === id)?.head;
  return { ...summary, landings, reports: summary.reports.map((report) => ({ ...report, ...headOf(report.id) })) };
}

export const allLanded = ({ landings = [] }: Summary): boolean =>
  landings.length > 0 && landings.every(({ kind }) => kind === "landed");
