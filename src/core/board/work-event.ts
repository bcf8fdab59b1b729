import type { Evidence } from "../proof/evidence.ts";
import type { BlockReason } from "./block-reason.ts";
import type { Baseline, Feedback, Flow, Revision, Work } from "./work.ts";

/** Only `failed` sends a task back. `no-tests`: no check could be detected. */
export type Verdict = "passed" | "flaky" | "cached" | "still-failing" | "no-tests" | "failed";

/**
 * Something that happened to the work on the task `id`. These shapes are the journal's format: a kind or a field may
 * be added, and one that was released keeps its name and meaning.
 */
export type WorkEvent = { id: string } & (
  | /** `report` is the file of the `task-done`. `tree` is the state of the files that it reports on. */
  {
      kind: "task-reported";
      report: string;
      by: string;
      changed: boolean;
      tree?: string;
      summary?: string;
      testsChanged?: string;
      alreadyFailing?: string;
    }
  | { kind: "report-withdrawn" }
  | { kind: "decisions-recorded"; decisions: string }
  | { kind: "task-revised"; revision: Revision }
  /** A verdict holds for one report and one tree. `tree` is unset where there is no git, and in format 1. */
  | {
      kind: "gate-judged";
      gate: string;
      by: string;
      verdict: Verdict;
      evidence?: string;
      report?: string;
      tree?: string;
      concerns?: string;
    }
  /** The records of all the checks that have run on the task's report. */
  | ({ kind: "checks-run" } & Pick<Evidence, "changed" | "checks" | "testFiles" | "testsChanged">)
  /** The work is now `tree`, which its reviewers have not seen. */
  | { kind: "verdicts-expired"; tree: string }
  | { kind: "gates-waived"; gates: string[]; reason?: string }
  /** The config has dropped these gates while the task was open. */
  | { kind: "gates-kept"; gates: string[]; goalGates: string[] }
  /** A review turn ended without a verdict. */
  | { kind: "review-missed" }
  /** The task has changed files outside any turn. */
  | { kind: "change-detected"; span?: { before: string; after: string }; authors?: string[] }
  | { kind: "change-undone" }
  | { kind: "baseline-taken"; baseline: Baseline }
  | { kind: "feedback-given"; feedback: Feedback }
  | { kind: "feedback-cleared" }
  /** `count` is how often it has been blocked since the user last stepped in. */
  | { kind: "task-blocked"; reason: BlockReason; raisedTo: string; count: number }
  /** The block was not the task's fault, so it is not counted. */
  | { kind: "block-lifted" }
  | { kind: "task-reopened"; byUser: boolean }
  | { kind: "task-handed-over"; from: string; note: string; turn?: string; checkpoint?: string }
  /** A turn ended normally without reporting the task. */
  | { kind: "task-left-unfinished"; summary: string; files: string[] }
  /** On a goal: the user has said something about one of its tasks. */
  | { kind: "ruling-made"; about: string; text: string }
  | { kind: "branch-assigned"; branch: string; goal: string }
  | { kind: "branch-released" }
  | { kind: "task-landed"; commit: string }
  /** A temp's checkpoint. */
  | { kind: "checkpoint-kept"; text: string }
  /** It is back from the archive, with the work that was archived with it. */
  | { kind: "task-restored"; work: Work }
  | { kind: "workflow-started"; flow: Flow }
  /** `without` are the config's gates that the stage leaves out. */
  | { kind: "stage-configured"; attempts?: number; escalateTo?: string; without: string[] }
  | { kind: "stage-fanned-out"; tasks: string[] }
  /** The bot has acted on the stage's result, by asking the user or making tasks. */
  | { kind: "stage-followed-up" }
  /** The user has settled a split vote. */
  | { kind: "vote-decided"; choice: string }
  /** `after` is the task that is being done again. A turn that began before `at` no longer counts. */
  | { kind: "stage-reset"; after?: string; at?: number }
  /** A later stage has sent it back. */
  | { kind: "stage-returned" }
  /** A task of another workflow that it waited for is done. */
  | { kind: "dependency-met" }
);
