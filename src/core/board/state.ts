import type { Denial, Spend } from "../protocol/outcome.ts";
import type { Task } from "../protocol/task.ts";
import { isFinished } from "../protocol/task.ts";
import type { Crashes } from "./crashes.ts";
import type { Breakdown, Subscription } from "./evolve-provider.ts";
import type { Pause } from "./pause.ts";
import type { Mail, Memory, Question, Request } from "./schema/records.ts";
import type { Team } from "./team.ts";
import type { CutOff, Turn } from "./turn.ts";
import type { Checkpoint, Flow, Work } from "./work.ts";

export type { Mail, Memory, Question, Request } from "./schema/records.ts";

/** 1, 3 and 5 are the bot's, 2 is plan and 4 is execute. */
export type Phase = 1 | 2 | 3 | 4 | 5;

/**
 * The state that replaying the journal gives. `evolve` mutates the top level but never the values in it, so a `fork` is
 * cheap and an unchanged task keeps its identity.
 */
export interface State {
  round: number;
  /** The phase that is under way or comes next. */
  phase: Phase;
  nextTask: number;
  nextRequest: number;
  /** When the board last changed. */
  updatedAt: number | null;
  /** The round in which it did. A commit that begins a round still belongs to the round before. */
  updatedInRound: number;
  team: Team;
  /** The goal whose tasks were last made or changed their status. */
  latestGoal: string | null;
  tasks: Map<string, Task>;
  work: Map<string, Work>;
  /** `<sender>:<key>` to the newest task that the sender gave that key. */
  keys: Map<string, string>;
  /** One letter for each task number: `d` or `c` if it was archived done or cancelled. */
  archived: string;
  requests: Map<string, Request>;
  /** Questions between members that no reply has answered, by their message. */
  questions: Map<string, Question>;
  /** The index of the shared memory, by id. */
  memory: Map<string, Memory>;
  nextMemory: number;
  mail: Map<string, Mail>;
  /** The ids of broadcast mail by rank, oldest first. Only the newest are kept. */
  broadcast: Set<string>;
  routine: Set<string>;
  /** `<agent> <mail id>` for mail that a turn was shown before the bot folded it. */
  readAhead: Set<string>;
  /** Live turns, and closed ones until their messages are folded. */
  turns: Map<string, Turn>;
  /** The turns of the current phase. */
  taken: Pick<Turn, "agent" | "kind" | "task">[];
  /** Tasks whose last turn made no progress, to their assignee. */
  asleep: Map<string, string>;
  /** The turns that were interrupted: by task, or by agent for a plan turn. */
  cutOff: Map<string, CutOff>;
  agents: Map<string, AgentRecord>;
  /** Each agent's last checkpoint. */
  checkpoints: Map<string, Checkpoint>;
  /** The run that is live, or was interrupted. */
  run: Run | null;
  /** By account, or by model. */
  pauses: Map<string, Pause>;
  /** By model. */
  crashes: Map<string, Crashes>;
  /** By account. */
  subscriptions: Map<string, Subscription>;
  spendByModel: Map<string, Spend>;
  spendByRound: Map<number, Spend>;
  /** Room to the names of its folded files, each followed by `/`. One string loads far faster than a list. */
  seen: Map<string, string>;
  /** Recently refused files to their hashes, so that a corrected one is folded again. */
  refused: Map<string, string>;
  /**
   * Unfolded files that a turn was shown. They are folded first and in this order, so the ids that the turn saw stay
   * valid.
   */
  queue: string[];
}

export interface AgentRecord {
  spend: Spend;
  lastAt: number;
  /** Failed plan turns in a row. */
  failures: number;
  denied: Denial[];
}

export interface Run {
  startedAt: number;
  /** The number of the first task made during it. */
  firstTask: number;
  /** The tasks that it was asked for. Empty: all. */
  scope: string[];
  spend: Spend;
  breakdown?: Breakdown;
  /** The part of its dollars that a subscription covered. */
  coveredUsd?: number;
  /** Rounds in a row that had turns and no progress. */
  stalled: number;
  round: { turns: number; progress: boolean };
}

export function emptyState(): State {
  return {
    round: 1,
    phase: 1,
    nextTask: 1,
    nextRequest: 1,
    updatedAt: null,
    latestGoal: null,
    updatedInRound: 1,
    team: { members: [], checks: [], gates: [], attempts: 3 },
    tasks: new Map(),
    work: new Map(),
    keys: new Map(),
    archived: "",
    requests: new Map(),
    questions: new Map(),
    memory: new Map(),
    nextMemory: 1,
    mail: new Map(),
    broadcast: new Set(),
    routine: new Set(),
    readAhead: new Set(),
    turns: new Map(),
    taken: [],
    asleep: new Map(),
    cutOff: new Map(),
    agents: new Map(),
    checkpoints: new Map(),
    run: null,
    pauses: new Map(),
    crashes: new Map(),
    subscriptions: new Map(),
    spendByModel: new Map(),
    spendByRound: new Map(),
    seen: new Map(),
    refused: new Map(),
    queue: [],
  };
}

/** A copy that can be evolved without touching the original. */
export function fork(state: State): State {
  const copy = (value: unknown): unknown =>
    value instanceof Map ? new Map(value) : value instanceof Set ? new Set(value) : value;
  return Object.fromEntries(Object.entries(state).map(([key, value]) => [key, copy(value)])) as unknown as State;
}

export const workOf = (state: State, id: string): Work => state.work.get(id) ?? {};

/** The workflow of the goal that a task serves. */
export const flowOf = (state: State, id: string): Flow | undefined => workOf(state, workOf(state, id).root ?? "").flow;

export const liveTurns = (state: State): Turn[] => [...state.turns.values()].filter((turn) => !turn.end);

/** The live turns whose processes a run started. Only a live run can have any, unless it was killed. */
export const headlessTurns = (state: State): Turn[] => liveTurns(state).filter(({ byHand }) => !byHand);

export const handTurns = (state: State): Turn[] => liveTurns(state).filter(({ byHand }) => byHand);

export const liveTurnOf = (state: State, agent: string): Turn | undefined =>
  liveTurns(state).find((turn) => turn.agent === agent);

export const openTasks = (state: State): Task[] =>
  [...state.tasks.values()].filter(({ status }) => !isFinished(status));

/** False too for a task that has been archived, or never was. */
export const isOpen = (state: State, id = ""): boolean => !isFinished(state.tasks.get(id)?.status ?? "done");
