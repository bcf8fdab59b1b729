import type { Evidence } from "../proof/evidence.ts";
import type { Spend } from "../protocol/outcome.ts";
import type { BlockReason } from "./block-reason.ts";
import type { Breakdown } from "./evolve-provider.ts";
import type { Baseline, Feedback, Flow, Report, Revision } from "./schema/work.ts";

export type { Checkpoint } from "./schema/records.ts";
export type { Baseline, Feedback, Flow, Report, Revision } from "./schema/work.ts";

/** What the bot knows of a task beyond the board. */
export interface Work {
  /** The task that is its goal. */
  root?: string;
  /** Everyone who has had a turn on it or reported it. None of them may review it. */
  authors?: string[];
  /** Whether its turns changed a file. Unset while that is unknown. */
  changed?: boolean;
  /** In place: the trees before and after each turn that changed a file. */
  spans?: { before: string; after: string }[];
  /** Isolated: its branch, and the branch that it lands on. */
  branch?: { name: string; goal: string };
  /** Isolated: the commits that landed it, oldest first. */
  landed?: string[];
  report?: Report;
  /** Why it was last sent back. */
  feedback?: Feedback;
  /** Why it was sent back each time, oldest first. Only the last few are kept. */
  findings?: Feedback[];
  /** What the turns since its last report said and changed. */
  unfinished?: { summary: string; files: string[] };
  /** On a goal: what the user has said about its tasks, oldest first. */
  rulings?: { about: string; text: string }[];
  waived?: string[];
  /** Gates that the config dropped while it was open. */
  keptGates?: { gates: string[]; goalGates: string[] };
  /** In place: a turn touched files that no snapshot records, so the checks run although no change was seen. */
  mayHaveChanged?: boolean;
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
  /** The lead that its block was escalated to, or `user`. */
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
  /** Overrides the config's `limits.attempts`. */
  attemptLimit?: number;
  /** Who its first block is escalated to, instead of the assignee's lead. */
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
  /** On a stage: it must be redone, because the task `after` is being redone. */
  redo?: { after: string; at?: number };
}
