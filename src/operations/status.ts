import { liveTurnOf, liveTurns, type Phase, type Question, type State, workOf } from "../board/state.ts";
import { findAgent, RECRUITER, taskOfWorker } from "../board/team.ts";
import { describeWait } from "../board/waits.ts";
import { formatTime } from "../protocol/file-name.ts";
import { addSpend, NO_SPEND, type Spend } from "../protocol/outcome.ts";
import { STATUSES, type Status as TaskStatus } from "../protocol/task.ts";
import { type Agenda, agendaOf } from "../schedule/agenda.ts";
import type { Limits } from "../schedule/situation.ts";
import type { Agent } from "../workspace/setup.ts";
import type { View } from "../workspace/view.ts";
import { type LastRun, readLastRun } from "./last-run.ts";
import { type Live, readLive } from "./live.ts";
import { type Need, needsOf } from "./needs.ts";

const STUCK_AFTER_MS = 5 * 60_000;

export interface Status {
  round: number;
  phase: Phase;
  /** `pid` is set while it is live. Without it, the run was interrupted and the next goes on with its spend. */
  run?: { pid?: number; spend: Spend; limits?: Limits; subscription?: boolean; botBusy: string[] };
  /** The latest run on this machine, live or not. */
  lastRun?: LastRun;
  /** Whether dollars are what the API would have cost, and not what is paid. */
  subscription?: boolean;
  needs: Need[];
  agents: AgentStatus[];
  /** Between members, and not yet answered. */
  questions: Question[];
  tasks: Record<TaskStatus, number>;
  /** Messages that the bot has yet to fold. */
  unfolded: number;
  spend: { total: Spend; byRound: Record<number, Spend>; byTask: Record<string, Spend> };
}

export interface AgentStatus extends Activity, Pick<Agent, "name" | "provider" | "model" | "effort"> {
  lastActivity?: number;
  spend: Spend;
}

interface Activity {
  /** `due`: the next run gives it a turn. `waiting`: it has work that something holds. */
  state: "active" | "due" | "idle" | "waiting" | "stuck" | "benched" | "retired";
  reason: string;
  task?: string;
  turn?: string;
  /** The `rounds worker` that has its turn. */
  worker?: string;
  /** What the user can do about a stuck agent. */
  next?: string;
}

export function statusOf({ workspace, setup, state, preview }: View): Status {
  const live = readLive(workspace);
  const agenda = agendaOf(preview.state);
  const atWork = live ? liveTurns(state).filter(({ agent }) => taskOfWorker(state.team, agent)) : [];
  const copies = atWork.flatMap(({ agent }) => findAgent(setup.agents, agent) ?? []);
  const agents = [...setup.agents, ...copies].map((agent): AgentStatus => {
    const { name, provider, model, effort } = agent;
    const activity = activityOf(agent, preview.state, agenda, live);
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
    needs: needsOf(preview.state, agenda, setup, live?.holds),
    agents,
    questions: [...preview.state.questions.values()],
    tasks: countTasks(state),
    unfolded: preview.files.length,
    spend: {
      total: [...[...state.agents.values()].map(({ spend }) => spend), ...unrecorded].reduce(addSpend, NO_SPEND),
      byRound: Object.fromEntries(state.spendByRound),
      byTask: Object.fromEntries(byTask),
    },
  };
}

/** What an agent is doing, or the reason that it is not started. */
export function activityOf({ name, status, provider }: Agent, state: State, agenda: Agenda, live?: Live): Activity {
  if (status !== "active")
    return {
      state: status,
      reason: status === "benched" ? `wake it with: rounds agent wake ${name}` : "it has left the team",
    };
  const turn = live && liveTurnOf(state, name);
  if (turn) {
    const { activity: latest, at = turn.startedAt, worker, queued } = live.progress[turn.id] ?? {};
    const activity = `${worker ? `on ${worker}: ` : ""}${latest || `${turn.kind} turn`}`;
    const about = { task: turn.task, turn: turn.id, worker };
    if (queued) return { state: "waiting", reason: activity, ...about };
    if (provider === "manual") return { state: "waiting", reason: "its turn is taken by hand", ...about };
    const [preparing] = live.progress[turn.id] ? [] : live.botBusy;
    if (preparing) return { state: "waiting", reason: `the bot runs ${preparing} first`, ...about };
    if (Date.now() - at < STUCK_AFTER_MS) return { state: "active", reason: activity, ...about };
    const next = `rounds log ${turn.id}, then rounds tell ${name} "…" or rounds stop ${name}`;
    return { state: "stuck", reason: `nothing since ${formatTime(at)}: ${activity}`, next, ...about };
  }

  const owed = [...agenda.work, ...agenda.plans].find(({ agent }) => agent === name);
  const pause = state.pauses.get(provider);
  const asleep = agenda.sleeping.find(({ assignee }) => assignee === name)?.id;
  const hold = live?.holds?.[name];
  if (hold?.kind === "stopped") return { state: "waiting", task: owed?.task, reason: "you stopped it" };
  if (hold)
    return {
      state: "stuck",
      task: owed?.task,
      reason: hold.detail,
      next: `mend that, then rounds tell ${name} "go on"`,
    };
  if (owed && pause && pause.until > Date.now()) {
    return {
      state: "waiting",
      task: owed.task,
      reason: `${provider} is paused until ${formatTime(pause.until)}: ${pause.reason}`,
    };
  }
  if (owed?.kind === "plan" && (state.agents.get(name)?.failures ?? 0) >= state.team.attempts) {
    return { state: "stuck", reason: "its plan turns keep failing", next: `rounds log ${name}` };
  }
  if (owed) return { state: "due", task: owed.task, reason: owed.reason };
  if (asleep)
    return {
      state: "stuck",
      task: asleep,
      reason: `its last turn on ${asleep} made no progress`,
      next: `rounds log ${name}, then rounds tell ${name} "…"`,
    };

  const held = agenda.open.find(({ assignee }) => assignee === name);
  if (!held)
    return {
      state: "idle",
      reason: name === RECRUITER ? "wakes only when addressed" : "no task, and no mail that wakes it",
    };
  const wait = agenda.waits.of(held);
  return { state: "waiting", task: held.id, reason: `${held.id} ${wait ? describeWait(wait) : `is ${held.status}`}` };
}

export function countTasks(state: State): Record<TaskStatus, number> {
  const counts = Object.fromEntries(STATUSES.map((status) => [status, 0])) as Record<TaskStatus, number>;
  for (const { status } of state.tasks.values()) counts[status]++;
  for (const letter of state.archived) if (letter !== " ") counts[letter === "d" ? "done" : "cancelled"]++;
  return counts;
}
