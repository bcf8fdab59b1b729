import { evidenceOf } from "../../core/board/evidence.ts";
import { addBreakdown, type Breakdown } from "../../core/board/evolve-provider.ts";
import { workOf } from "../../core/board/state.ts";
import type { Revision } from "../../core/board/work.ts";
import type { Evidence, Flag } from "../../core/proof/evidence.ts";
import { acceptedChanges, type CheckChange, flagsOf } from "../../core/proof/proof.ts";
import { Failure } from "../../core/protocol/failure.ts";
import { USER } from "../../core/protocol/message/message.ts";
import { addSpend, NO_SPEND, type Spend } from "../../core/protocol/outcome.ts";
import type { SubscriptionStatus } from "../../core/protocol/subscription.ts";
import { isFinished, type Task } from "../../core/protocol/task.ts";
import { agendaOf } from "../../core/schedule/agenda.ts";
import { commitsAbout } from "../../store/journal/journal-index.ts";
import { liveRun } from "../../store/lock/lock.ts";
import { readRoomMessage } from "../../store/rooms/rooms.ts";
import type { View } from "../../store/view.ts";
import type { Workspace } from "../../store/workspace.ts";
import type { Repo } from "../../system/git/repo.ts";
import { readPlanText } from "../plans/plan-text.ts";
import { askedOf } from "../queries/asked.ts";
import { type Need, needsOf } from "../queries/needs.ts";
import { subscriptionsOf } from "../queries/subscriptions.ts";
import { readLastRun } from "../run/last-run.ts";
import { readLive } from "../run/live.ts";
import { type ChangedFile, changedFiles, goalDiff } from "./change.ts";
import { type GoalTasks, goalTasks, latestGoal } from "./goal-tasks.ts";
import { type NextStep, nextSteps } from "./next.ts";
import { type Whereabouts, whereabouts } from "./whereabouts.ts";

/** Something that an agent or a reviewer said about a task. */
export interface Remark {
  task: string;
  by: string;
  text: string;
}

export interface Decision extends Remark {
  /** The first revision that was asked for after it, which may have overturned it. */
  beforeRevision?: number;
}

/** Enough to know what came of a goal, whether to trust it and what to type. */
export interface ReportHead extends Pick<Task, "id" | "title" | "status" | "proof"> {
  /** The body of its last `task-done`. */
  delivered?: string;
  where: Whereabouts;
  /** The tasks that came of it. */
  tasks: Pick<Task, "id" | "title" | "status" | "assignee" | "proof">[];
  /** Of its whole change. */
  evidence: Evidence;
  flags: Flag[];
  /** Changed expectations that a reviewer accepted. */
  accepted: CheckChange[];
  /** The authors' and the reviewers'. */
  concerns: Remark[];
  decisions: Decision[];
  next: NextStep[];
}

/** The full report on a goal, from which every view of it is rendered. */
export interface GoalReport extends ReportHead {
  needs: Need[];
  /** The user's words, if they say more than the title. */
  asked: string;
  /** The file whose items are its tasks, if it was made from a plan. */
  plan?: string;
  /** The subject of its `task-done`, if it has one and was never revised. */
  subject?: string;
  revisions: Revision[];
  /** Unset if they were not asked for or are not on record, as without git. */
  files?: ChangedFile[];
  /** Of the turns on its tasks. */
  spend: Spend;
  subscription?: boolean;
  /** Which model worked on which tasks, in the order of first use. */
  models: { name: string; spend: Spend; tasks: string[] }[];
  /** With what its turns used of each. */
  subscriptions: SubscriptionStatus[];
  /** For how long it has been open, all revisions together. */
  elapsedMs: number;
}

/** `repo` is unset without git. `ref` is any task of the goal, and by default the latest goal. */
export async function goalReport(
  view: View,
  repo: Repo | undefined,
  ref?: string,
  { listFiles = true } = {},
): Promise<GoalReport> {
  const { workspace } = view;
  const found = goalTasks(workspace, view.state, ref ?? latestGoal(view.state));
  const { state, goal, tasks } = found;
  const [head, files] = await Promise.all([
    headOf(workspace, repo, found),
    listFiles ? changedFiles(workspace, repo, found) : undefined,
  ]);
  const { revisions = [] } = workOf(state, goal.id);
  const breakdown = tasks
    .map(({ id }) => workOf(state, id).breakdown)
    .reduce<Breakdown>(addBreakdown, { models: {}, points: {} });
  return {
    ...head,
    needs: needsFor(view, found),
    ...readPlanText(askedOf(workspace, goal)),
    subject: revisions.length === 0 ? reportedSubject(workspace, goal.id) : undefined,
    revisions,
    files,
    spend: tasks.map(({ id }) => workOf(state, id).spend ?? NO_SPEND).reduce(addSpend),
    subscription: readLastRun(workspace)?.subscription,
    models: Object.entries(breakdown.models).map(([name, spend]) => ({
      name,
      spend,
      tasks: tasks.map(({ id }) => id).filter((id) => workOf(state, id).breakdown?.models[name]),
    })),
    subscriptions: subscriptionsOf(view.state, breakdown.points),
    elapsedMs: timeOpen(workspace, goal.id),
  };
}

export async function reportDiff(
  { workspace, state }: View,
  repo: Repo | undefined,
  ref?: string,
): Promise<{ id: string; diff: string }> {
  const found = goalTasks(workspace, state, ref ?? latestGoal(state));
  if (!repo)
    throw new Failure(
      `A change is only recorded in a git project, and ${workspace.project} is not one. Make it one with: git init`,
    );
  return { id: found.goal.id, diff: await goalDiff(workspace, repo, found) };
}

export const reportHead = (
  view: Pick<View, "workspace" | "state">,
  repo: Repo | undefined,
  ref: string,
): Promise<ReportHead> => headOf(view.workspace, repo, goalTasks(view.workspace, view.state, ref));

function reportedSubject(workspace: Workspace, id: string): string | undefined {
  const files = commitsAbout(workspace, `task:${id}`)
    .flatMap(({ events }) => events)
    .flatMap((event) => (event.kind === "task-reported" && event.id === id ? [event.report] : []));
  const last = files.at(-1);
  return last && readRoomMessage(workspace, last)?.subject;
}

async function headOf(workspace: Workspace, repo: Repo | undefined, found: GoalTasks): Promise<ReportHead> {
  const { state, goal, tasks } = found;
  const { id, title, status, proof } = goal;
  const evidence = evidenceOf(state, id);
  const where = await whereabouts(workspace, repo, found);
  const kept = tasks.filter((task) => task.status !== "cancelled");
  const run = liveRun(workspace);
  return {
    ...{ id, title, status, proof, where, evidence },
    delivered: status === "done" || status === "in-review" ? workOf(state, id).summary : undefined,
    tasks: tasks.flatMap(({ id, title, status, assignee, proof }) =>
      id === goal.id ? [] : [{ id, title, status, assignee, proof }],
    ),
    // No flags until it is done, as a reviewer may still accept the change.
    flags: status === "done" ? flagsOf(evidence) : [],
    accepted: acceptedChanges(evidence),
    concerns: withoutRepeats([
      ...kept.flatMap((task) => concernsOn(task, evidenceOf(state, task.id))),
      ...earlierConcerns(goal, workOf(state, id).revisions),
    ]),
    decisions: decisionsOn(workspace, found, kept),
    next: nextSteps(goal, where, !!run && run.pid !== process.pid),
  };
}

/** An agent may say the same on every task of a plan, which would crowd out the other remarks. */
const withoutRepeats = (remarks: Remark[]): Remark[] =>
  remarks.filter(({ by, text }, n) => remarks.findIndex((other) => other.by === by && other.text === text) === n);

function decisionsOn(workspace: Workspace, { state, goal }: GoalTasks, tasks: Task[]): Decision[] {
  const decisions = withoutRepeats(
    tasks.flatMap(({ id, assignee }) =>
      (workOf(state, id).decisions ?? []).map((text) => ({ task: id, by: assignee, text })),
    ),
  );
  const revisions = workOf(state, goal.id).revisions?.length;
  if (!revisions || decisions.length === 0) return decisions;
  const nextRevision = new Map<string, number>();
  let next = 1;
  const topics = tasks.map(({ id }) => `task:${id}` as const);
  for (const event of commitsAbout(workspace, topics).flatMap(({ events }) => events)) {
    if (event.kind === "task-revised" && event.id === goal.id) next++;
    if (event.kind === "decisions-recorded") nextRevision.set(event.decisions, next);
  }
  return decisions.map((decision) => {
    const beforeRevision = nextRevision.get(decision.text) ?? Number.POSITIVE_INFINITY;
    return beforeRevision <= revisions ? { ...decision, beforeRevision } : decision;
  });
}

function concernsOn({ id, assignee, concerns }: Task, { verdicts, report }: Evidence): Remark[] {
  const reviewers = verdicts.flatMap(({ by, concerns: text, report: judged }) =>
    text && judged === report ? [{ task: id, by, text }] : [],
  );
  // The board's `concerns` may repeat a reviewer's.
  const own = reviewers.some(({ text }) => text === concerns) ? undefined : concerns;
  return [...(own ? [{ task: id, by: assignee || USER, text: own }] : []), ...reviewers];
}

/** A revision's report covers only that revision, so earlier concerns are kept even if it does not repeat them. */
function earlierConcerns({ id, assignee, concerns }: Task, revisions: Revision[] = []): Remark[] {
  const texts = [...revisions.map((revision) => revision.concerns), concerns];
  return texts
    .slice(0, -1)
    .flatMap((text, n) =>
      text && !texts.includes(text, n + 1)
        ? [{ task: id, by: assignee, text: `Before revision ${n + 1}: ${text}` }]
        : [],
    );
}

/** A finished goal needs nothing from the user, whatever was denied or left unread on the way. */
function needsFor({ workspace, settings, preview: { state } }: View, { goal, tasks }: GoalTasks): Need[] {
  if (tasks.every(({ status }) => isFinished(status))) return [];
  const agenda = agendaOf(state, [goal.id]);
  const ids = new Set(agenda.open.map(({ id }) => id));
  const isElsewhere = ({ ref }: Need): boolean => {
    const task = state.requests.get(ref)?.task;
    return !!task && !ids.has(task);
  };
  return needsOf(state, agenda, settings, readLive(workspace)?.holds).filter(
    (need) => need.kind !== "mail" && !isElsewhere(need),
  );
}

function timeOpen(workspace: Workspace, id: string): number {
  let total = 0;
  let since: number | undefined;
  for (const { at, events } of commitsAbout(workspace, `task:${id}`)) {
    for (const event of events) {
      const created = event.kind === "task-created" && event.task.id === id && event.task.status;
      const status = created || (event.kind === "task-changed" && event.id === id && event.set.status);
      if (!status) continue;
      total += at - (since ?? at);
      since = isFinished(status) ? undefined : at;
    }
  }
  return since === undefined ? total : total + Date.now() - since;
}
