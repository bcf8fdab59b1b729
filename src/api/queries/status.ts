import { liveTurns, type Phase, type Question, type State, workOf } from "../../core/board/state.ts";
import { findAgent, RECRUITER, staffOf, taskOfTemp } from "../../core/board/team.ts";
import { addSpend, NO_SPEND, type Spend } from "../../core/protocol/outcome.ts";
import type { SubscriptionStatus } from "../../core/protocol/subscription.ts";
import { STATUSES, type Status as TaskStatus } from "../../core/protocol/task.ts";
import { agendaOf } from "../../core/schedule/agenda.ts";
import type { Limits } from "../../core/schedule/situation.ts";
import type { Agent } from "../../store/settings.ts";
import type { View } from "../../store/view.ts";
import { type LastRun, readLastRun } from "../run/last-run.ts";
import { readLive } from "../run/live.ts";
import { type Activity, activityOf } from "./activity.ts";
import { type Need, needsOf } from "./needs.ts";
import { subscriptionsOf } from "./subscriptions.ts";

export interface Status {
  round: number;
  phase: Phase;
  /** `pid` is set while it is live. Without it, the run was interrupted and the next goes on with its spend. */
  run?: { pid?: number; spend: Spend; limits?: Limits; subscription?: boolean; botBusy: string[] };
  /** The latest run on this machine, live or not. */
  lastRun?: LastRun;
  /** Whether dollars are what the API would have cost, and not what is paid. */
  subscription?: boolean;
  /** With what the latest run on each used of it. */
  subscriptions: SubscriptionStatus[];
  needs: Need[];
  agents: AgentStatus[];
  /** Between members, and not yet answered. */
  questions: Question[];
  tasks: Record<TaskStatus, number>;
  /** Messages that the bot has yet to fold. */
  unfolded: number;
  spend: {
    total: Spend;
    byRound: Record<number, Spend>;
    byTask: Record<string, Spend>;
    byModel: Record<string, Spend>;
  };
}

export interface AgentStatus extends Activity, Pick<Agent, "name" | "provider" | "model" | "effort"> {
  lastActivity?: number;
  spend: Spend;
}

export function teamStatus({ workspace, settings, state, preview }: View): Status {
  const live = readLive(workspace);
  const agenda = agendaOf(preview.state);
  const atWork = live ? liveTurns(state).filter(({ agent }) => taskOfTemp(state.team, agent)) : [];
  const copies = atWork.flatMap(({ agent }) => findAgent(settings.agents, agent) ?? []);
  // Once there is a team, the recruiter is shown only if it has been used.
  const isShown = (agent: Agent): boolean =>
    agent.name !== RECRUITER ||
    staffOf(state.team).length === 0 ||
    !!state.agents.get(RECRUITER)?.spend.turns ||
    agenda.plans.some((turn) => turn.agent === RECRUITER);
  const agents = [...settings.agents.filter(isShown), ...copies].map((agent): AgentStatus => {
    const { name, provider, model, effort } = agent;
    const activity = activityOf(agent, preview.state, agenda, live, settings.config.limits.weekly_percent);
    const progress = live?.progress[activity.turn ?? ""];
    const record = state.agents.get(name);
    const spend = addSpend(record?.spend ?? NO_SPEND, progress?.spend ?? NO_SPEND);
    return { name, provider, model, effort, ...activity, lastActivity: progress?.at ?? record?.lastAt, spend };
  });
  const lastRun = readLastRun(workspace);
  const { pid, limits = lastRun?.limits, subscription = lastRun?.subscription, botBusy = [] } = live ?? {};
  const unrecorded = liveTurns(state).map(({ id }) => live?.progress[id]?.spend ?? NO_SPEND);
  const spent = unrecorded.reduce(addSpend, state.run?.spend ?? NO_SPEND);
  const byTask = [...state.tasks.keys()].flatMap((id) =>
    workOf(state, id).spend ? [[id, workOf(state, id).spend]] : [],
  );
  return {
    round: state.round,
    phase: state.phase,
    run: live || state.run ? { pid, spend: spent, limits, subscription, botBusy } : undefined,
    lastRun,
    subscription,
    subscriptions: subscriptionsOf(state),
    needs: needsOf(preview.state, agenda, settings, live?.holds),
    agents,
    questions: [...preview.state.questions.values()],
    tasks: countTasks(state),
    unfolded: preview.files.length,
    spend: {
      total: [...[...state.agents.values()].map(({ spend }) => spend), ...unrecorded].reduce(addSpend, NO_SPEND),
      byRound: Object.fromEntries(state.spendByRound),
      byTask: Object.fromEntries(byTask),
      byModel: Object.fromEntries(state.spendByModel),
    },
  };
}

function countTasks(state: State): Record<TaskStatus, number> {
  const counts = Object.fromEntries(STATUSES.map((status) => [status, 0])) as Record<TaskStatus, number>;
  for (const { status } of state.tasks.values()) counts[status]++;
  for (const letter of state.archived) if (letter !== " ") counts[letter === "d" ? "done" : "cancelled"]++;
  return counts;
}
