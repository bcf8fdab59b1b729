import * as z from "zod/mini";
import { checkRecordSchema } from "../../proof/evidence-schema.ts";
import { boolean, number, optional, text, texts, variant } from "../../protocol/schema-parts.ts";
import { archivedWorkSchema } from "./archived-work.ts";
import { baselineSchema, blockReasonSchema, feedbackSchema, flowSchema, revisionSchema, spanSchema } from "./work.ts";

/** Only `failed` sends a task back. `no-tests`: no check could be detected. */
const verdictSchema = z.enum(["passed", "flaky", "cached", "still-failing", "no-tests", "failed"]);
export type Verdict = z.infer<typeof verdictSchema>;

const workEvent = <K extends string, S extends z.core.$ZodShape = Record<never, never>>(kind: K, fields?: S) =>
  variant(kind, { id: text, ...(fields as S) });

/** Something that happened to the work on the task `id`. */
export const workEventSchema = z.discriminatedUnion("kind", [
  /** `report` is the file of the `task-done`. `tree` is the state of the files that it reports on. */
  workEvent("task-reported", {
    report: text,
    by: text,
    changed: boolean,
    tree: optional(text),
    summary: optional(text),
    testsChanged: optional(text),
    alreadyFailing: optional(text),
  }),
  workEvent("report-withdrawn"),
  workEvent("decisions-recorded", { decisions: text }),
  workEvent("task-revised", { revision: revisionSchema }),
  /** A verdict holds for one report and one tree. `tree` is unset where there is no git, and in format 1. */
  workEvent("gate-judged", {
    gate: text,
    by: text,
    verdict: verdictSchema,
    evidence: optional(text),
    report: optional(text),
    tree: optional(text),
    concerns: optional(text),
  }),
  /** The records of all the checks that have run on the task's report. */
  workEvent("checks-run", {
    changed: boolean,
    checks: z.array(checkRecordSchema),
    testFiles: texts,
    testsChanged: optional(text),
  }),
  /** The work is now `tree`, which its reviewers have not seen. */
  workEvent("verdicts-expired", { tree: text }),
  workEvent("gates-waived", { gates: texts, reason: optional(text) }),
  /** The config has dropped these gates while the task was open. */
  workEvent("gates-kept", { gates: texts, goalGates: texts }),
  /** A review turn ended without a verdict. */
  workEvent("review-missed"),
  /** The task has changed files outside any turn. */
  workEvent("change-detected", { span: optional(spanSchema), authors: optional(texts) }),
  workEvent("change-undone"),
  workEvent("baseline-taken", { baseline: baselineSchema }),
  workEvent("feedback-given", { feedback: feedbackSchema }),
  workEvent("feedback-cleared"),
  /** `count` is how often it has been blocked since the user last stepped in. */
  workEvent("task-blocked", { reason: blockReasonSchema, raisedTo: text, count: number }),
  /** The block was not the task's fault, so it is not counted. */
  workEvent("block-lifted"),
  workEvent("task-reopened", { byUser: boolean }),
  workEvent("task-handed-over", { from: text, note: text, turn: optional(text), checkpoint: optional(text) }),
  /** A turn ended normally without reporting the task. */
  workEvent("task-left-unfinished", { summary: text, files: texts }),
  /** On a goal: the user has said something about one of its tasks. */
  workEvent("ruling-made", { about: text, text }),
  workEvent("branch-assigned", { branch: text, goal: text }),
  workEvent("branch-released"),
  workEvent("task-landed", { commit: text }),
  /** A temp's checkpoint. */
  workEvent("checkpoint-kept", { text }),
  /** It is back from the archive, with the work that was archived with it. */
  workEvent("task-restored", { work: archivedWorkSchema }),
  workEvent("workflow-started", { flow: flowSchema }),
  /** `without` are the config's gates that the stage leaves out. */
  workEvent("stage-configured", { attempts: optional(number), escalateTo: optional(text), without: texts }),
  workEvent("stage-fanned-out", { tasks: texts }),
  /** The bot has acted on the stage's result, by asking the user or making tasks. */
  workEvent("stage-followed-up"),
  /** The user has decided a split vote. */
  workEvent("vote-decided", { choice: text }),
  /** `after` is the task that is being done again. A turn that began before `at` no longer counts. */
  workEvent("stage-reset", { after: optional(text), at: optional(number) }),
  /** A later stage has sent it back. */
  workEvent("stage-returned"),
  /** A task of another workflow that it waited for is done. */
  workEvent("dependency-met"),
]);
export type WorkEvent = z.infer<typeof workEventSchema>;
