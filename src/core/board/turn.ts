import type { Denial, Outcome, Spend } from "../protocol/outcome.ts";
import type { ModelChoice } from "../protocol/settings/model-choice.ts";
import type { SubscriptionReport } from "../protocol/subscription.ts";
import type { Feedback } from "./work.ts";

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
  /** See `Work.mayHaveChanged`. */
  mayHaveChanged?: boolean;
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
