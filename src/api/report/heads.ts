import { openTasks, workOf } from "../../core/board/state.ts";
import { idNumber, isTaskId } from "../../core/protocol/task.ts";
import { goalName } from "../../core/schedule/place.ts";
import type { View } from "../../store/view.ts";
import { hasBranches } from "../../system/git/branches.ts";
import { repoOf } from "../repo.ts";
import type { ReportHead } from "./report.ts";

const HEADS_SHOWN = 3;

export interface Results {
  /** The latest first. */
  goals: ReportHead[];
  /** The other branches that wait to be landed. */
  branches: string[];
}

/** The results to show: the latest goal, those that wait to be landed, and those that are open. */
export async function results(view: Pick<View, "workspace" | "state">): Promise<Results> {
  const { workspace, state } = view;
  const open = openTasks(state).flatMap(({ id }) => (workOf(state, id).root === id ? [id] : []));
  const hasWork = [...state.work.values()].some(({ changed }) => changed) || !!state.archived;
  const repo = hasWork ? await repoOf(workspace) : undefined;
  if (!repo && !state.latestGoal && open.length === 0) return { goals: [], branches: [] };
  const [{ unlandedGoals }, { reportHead }] = await Promise.all([
    import("../../system/git/land-goal.ts"),
    import("./report.ts"),
  ]);
  const waiting = repo && hasBranches(repo) ? await unlandedGoals(repo) : [];
  const unlanded = waiting.map(goalName).filter((id) => isTaskId(id) && state.tasks.has(id));
  const roots = [state.latestGoal ?? [], unlanded.sort((a, b) => idNumber(b) - idNumber(a)), open].flat();
  const goals = await Promise.all([...new Set(roots)].slice(0, HEADS_SHOWN).map((id) => reportHead(view, repo, id)));
  return { goals, branches: branchesBesides(goals, waiting) };
}

export const branchesBesides = (goals: ReportHead[], branches: string[]): string[] =>
  branches.filter((branch) => !goals.some(({ where }) => "branch" in where && where.branch === branch));
