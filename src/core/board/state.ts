import type { Evidence, Names } from "../proof/evidence.ts";
import type { Denial, Outcome, Spend } from "../protocol/outcome.ts";
import type { ModelChoice } from "../protocol/settings/model-choice.ts";
import type { Stage } from "../protocol/settings/workflow.ts";
import type { SubscriptionReport } from "../protocol/subscription.ts";
import type { Task } from "../protocol/task.ts";
import { isFinished } from "../protocol/task.ts";
import type { BlockReason } from "./block-reason.ts";
import type { Crashes } from "./crashes.ts";
import type { Breakdown, Subscription } from "./evolve-provider.ts";
import type { Pause } from "./pause.ts";
import type { Team } from "./team.ts";

/** 1, 3 and 5 are the bot's, 2 is plan and 4 is execute. */
export type Phase = 1 | 2 | 3 | 4 | 5;

/**
 * All that the journal amounts to. `evolve` changes the top level in place and never what it holds,
 * so a `fork` is cheap and an unchanged task keeps its identity.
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
  latestGoal?: string;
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
  /** The ids of the mail of which only the newest is kept, by its rank, oldest first. */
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
  /** By task, or by agent for a plan turn. */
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
  /** Unfolded files that a turn was shown. They fold first and in this order, so the ids that it saw hold. */
  queue: string[];
}

/** What the bot knows of a task beyond the board. */
export interface Work {
  /** The task that is its goal. */
  root?: string;
  /** Everyone who has had a turn on it or reported it. None of them may review it. */
  authors?: string[];
  /** Whether its turns changed a file. Unset until a turn has been watched. */
  changed?: boolean;
  /** In place: the trees before and after each turn that changed a file. */
  spans?: { before: string; after: string }[];
  /** Isolated: its branch, and the branch that it lands on. */
  branch?: { name: string; goal: string };
  /** Isolated: the commits that landed it, oldest first. */
  landed?: string[];
  report?: Report;
  /** Why it last came back. */
  feedback?: Feedback;
  /** Why it came back each time, oldest first. Only the last few are kept. */
  findings?: Feedback[];
  /** What the turns since its last report said and changed. */
  unfinished?: { summary: string; files: string[] };
  /** On a goal: what the user has said about its tasks, oldest first. */
  rulings?: { about: string; text: string }[];
  waived?: string[];
  /** Gates that the config dropped while it was open. */
  keptGates?: { gates: string[]; goalGates: string[] };
  /** In place: a turn touched files that no snapshot records, so the checks run although no change was seen. */
  doubt?: boolean;
  baseline?: Baseline;
  /** The last `tests_changed` that a report of its own gave. */
  testsChanged?: string;
  /** The gates that its latest report passed. Unlike the report, they stay once it is done. */
  gatesPassed?: string[];
  evidence?: Evidence;
  /** How often it has been blocked since the user last stepped in. */
  blocks?: number;
  /** Why it is blocked, while it is. */
  blockReason?: BlockReason;
  /** The lead that its block went up to, or `user`. */
  raisedTo?: string;
  passedOver?: string[];
  /** The body of its last report. */
  summary?: string;
  /** What its authors decided without asking, from all its reports. */
  decisions?: string[];
  /** The changes that were asked for after it was first reported, oldest first. */
  revisions?: Revision[];
  spend?: Spend;
  breakdown?: Breakdown;
  /** In place of the config's limit. */
  attemptLimit?: number;
  /** Whom its first block goes up to, in place of the assignee's lead. */
  escalateTo?: string;
  /** Who last gave it to its assignee, what they said, and their checkpoint from that turn. */
  handoff?: { from: string; note: string; turn?: string; checkpoint?: string };
  /** A temp has no folder, so its checkpoint stays with its task. */
  checkpoint?: string;
  /** On a goal: the workflow that carries it out. */
  flow?: Flow;
  /** On a stage that has fanned out: its temps' tasks. */
  batch?: string[];
  /** On a stage: the bot has acted on its result, by asking the user or making tasks. */
  followedUp?: boolean;
  /** On a stage: how often later stages have sent it back. */
  returns?: number;
  /** On a stage: it is to be done again, because the task `after` is. */
  redo?: { after: string; at?: number };
}

export interface Checkpoint {
  text: string;
  /** Its turn's task, and those that it names. */
  tasks: string[];
  turn?: string;
}

export interface Revision {
  subject: string;
  /** The body and the concerns of the report before it, which the next one replaces. */
  follows?: string;
  concerns?: string;
  /** The comments and failed checks on GitHub that it answers, so that none is acted on twice. */
  sources?: string[];
  /** Commits that are merged into its folder first: a pull request's base, or what others pushed to it. */
  merge?: string[];
}

/** A workflow as it was when it started. Editing its file changes nothing that is under way. */
export interface Flow {
  name: string;
  /** With agents in place of roles, and each with its task. */
  stages: (Stage & { task: string })[];
  values: { goal: string; slug: string; artifacts?: string };
  /** The stage that the user started it at. */
  from?: string;
  isolate?: boolean;
  parallel?: number;
  headline?: string;
}

export interface Question {
  id: string;
  from: string;
  to: string[];
  subject: string;
}

export interface Memory {
  id: string;
  topic: string;
  from: string;
  subject: string;
  /** Whether its file says more than the subject. */
  more?: boolean;
  /** Relative to `memory/`. */
  file: string;
}

export interface Report {
  /** The file of the `task-done`. */
  id: string;
  by: string;
  changed: boolean;
  /** The state of the files that its latest verdict was given on. */
  tree?: string;
  passed: string[];
  /** Review turns that gave no verdict. */
  misses?: number;
}

/** How the checks stood before a task's first turn. */
export interface Baseline {
  /** In place: the project's files then. */
  tree?: string;
  failing: { check: string; failures: Names }[];
  /** The config names no checks, so the bot looks for one. */
  detects?: boolean;
}

export interface Feedback {
  cause: string;
  evidence: string;
  /** What refused the work, where that changes what the bot does next. */
  source?: { kind: "gate"; gate: string } | { kind: "commit-hook" };
}

export interface Request {
  id: string;
  from: string;
  task?: string;
  subject: string;
  body: string;
  proposal?: Record<string, unknown>;
  /** An agent's own words for its proposal of a team. */
  reasons?: string;
}

export interface Mail {
  /** A message's `<room>/<file>`, or a notice's id. */
  id: string;
  at: number;
  from: string;
  /** Only a notice from the bot has its text here. A message's is in its file. */
  text?: string;
  /** Direct mail waits until it is read. Of the others, only the newest are kept. */
  rank: "direct" | "broadcast" | "routine";
  unread: string[];
  wakes: string[];
}

export type Place = "in-place" | "worktree" | "scratch";

export interface Turn {
  id: string;
  agent: string;
  kind: "plan" | "execute" | "review";
  task?: string;
  /** The report that a review turn is about. */
  report?: string;
  reason: string;
  round: number;
  startedAt: number;
  place: Place;
  /** The mail and the claimable tasks in its briefing. */
  shown: string[];
  offered: string[];
  share: { usd?: number; tokens: number };
  /** Set if a person takes it: between `brief` and `end-turn`, or in a session that `rounds turn` opened. It needs no run. */
  byHand?: "commands" | "session";
  /** The `turn-end` of such a turn has been folded. */
  handedIn?: true;
  /** What it runs on. Unset if it is taken by hand. */
  using?: ModelChoice;
  end?: TurnEnd;
}

export interface TurnEnd {
  at: number;
  outcome: Outcome;
  /** Whether the agent closed the turn itself. */
  ended: boolean;
  spend: Spend;
  changed: boolean;
  /** See `Work.doubt`. */
  doubt?: boolean;
  span?: { before: string; after: string };
  denied: Denial[];
  /** Why its work could not be kept as it stands: a commit hook, or a conflict left in a file. */
  fault?: Feedback;
  cutOff?: CutOff;
  /** The `rounds worker` that ran it, if it ran on another machine. */
  worker?: string;
  /** The model that the CLI says it ran. */
  model?: string;
  subscription?: SubscriptionReport;
}

export interface CutOff {
  why: string;
  sent: string[];
  files: string[];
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
