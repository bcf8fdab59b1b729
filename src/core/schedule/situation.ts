import type { State } from "../board/state.ts";
import type { Place, Turn } from "../board/turn.ts";
import type { ModelChoice } from "../protocol/settings/model-choice.ts";

export interface Limits {
  usd?: number;
  /** Dollars that a subscription covers do not count towards `usd`. */
  paidOnly?: boolean;
  weeklyPercent?: number;
  tokens: number;
  turns: number;
  stallRounds: number;
  /** No turn starts from this time on. */
  until?: number;
}

/** Whose new work goes to a branch. `agents`, the default, leaves the turns that people take in the project's folder. */
export type Isolation = "everyone" | "agents" | "nobody";

/** What a run was asked to do, and under which limits. */
export interface RunPlan {
  /** The tasks asked for. Empty: all. */
  scope: string[];
  lastRound?: number;
  /** Set by `rounds step`: the one phase to carry out. */
  onlyPhase?: number;
  parallel: number;
  parallelChecks: number;
  limits: Limits;
  /** Unset without git. `unlanded` are the goal branches that hold work which the user has not landed. */
  worktrees?: { isolate: Isolation; unlanded: Set<string> };
  /** Whether someone is there to take a `manual` agent's turn. */
  attended: boolean;
}

/** All that the scheduler sees. */
export interface Situation {
  state: State;
  /** The state as it will be once the bot has folded what has arrived. */
  preview: State;
  /** Whether that fold would do anything. */
  unfolded: boolean;
  plan: RunPlan;
  now: number;
  /** Tasks whose gates the bot is running. */
  gating: ReadonlySet<string>;
  /** Agents that the user has stopped or is running by hand. */
  away: ReadonlySet<string>;
  /** What a turn may run on, best first. Unset: its agent's provider. */
  choices?(turn: DueTurn): ModelChoice[];
  /** Whether the run waits out any outage, however long. */
  lingers?: boolean;
}

/** A turn that an agent is due, and why. */
export interface DueTurn extends Pick<Turn, "agent" | "kind" | "task" | "reason" | "offered"> {
  /** Whether it has unread mail that wakes it. */
  woken: boolean;
}

export type Stop =
  | { kind: "finished" }
  /** The rounds or the phase asked for were run. */
  | { kind: "as-asked" }
  | { kind: "waiting" }
  | { kind: "limit"; reason: string };

export type Step =
  /** Fold without moving the phase. */
  | { kind: "fold" }
  /** Fold, and begin the next phase. */
  | { kind: "bot-phase" }
  /** Close an agent phase. */
  | { kind: "advance" }
  | { kind: "turn"; owed: DueTurn; place: Place; share: Turn["share"]; using?: ModelChoice }
  | { kind: "gate"; task: string }
  /** Wake sleeping tasks at the cost of an attempt. */
  | { kind: "retry"; tasks: string[] }
  /** Until something ends or arrives, or else `until`. */
  | { kind: "wait"; until?: number }
  | { kind: "stop"; stop: Stop };
