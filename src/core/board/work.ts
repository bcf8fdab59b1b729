import type { Evidence, Names } from "../proof/evidence.ts";
import type { Spend } from "../protocol/outcome.ts";
import type { Stage } from "../protocol/settings/workflow.ts";
import type { BlockReason } from "./block-reason.ts";
import type { Breakdown } from "./evolve-provider.ts";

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
  /** What rejected the work, if that affects the bot's next step. */
  source?: { kind: "gate"; gate: string } | { kind: "commit-hook" };
}
