import * as z from "zod/mini";
import { evidenceSchema } from "../../proof/evidence-schema.ts";
import { spendSchema } from "../../protocol/outcome-schema.ts";
import { boolean, number, optional, text, texts } from "../../protocol/schema-parts.ts";
import {
  baselineSchema,
  blockReasonSchema,
  breakdownSchema,
  feedbackSchema,
  flowSchema,
  reportSchema,
  revisionSchema,
  spanSchema,
} from "./work.ts";

/** A task's `Work` as the journal stores it. `archive.ts` maps the one to the other. */
export const archivedWorkSchema = z.object({
  root: optional(text),
  authors: optional(texts),
  changed: optional(boolean),
  spans: optional(z.array(spanSchema)),
  branch: optional(z.object({ name: text, goal: text })),
  landed: optional(texts),
  report: optional(reportSchema),
  feedback: optional(feedbackSchema),
  findings: optional(z.array(feedbackSchema)),
  unfinished: optional(z.object({ summary: text, files: texts })),
  rulings: optional(z.array(z.object({ about: text, text }))),
  waived: optional(texts),
  keptGates: optional(z.object({ gates: texts, goalGates: texts })),
  doubt: optional(boolean),
  baseline: optional(baselineSchema),
  testsChanged: optional(text),
  gatesPassed: optional(texts),
  evidence: optional(evidenceSchema),
  blocks: optional(number),
  blockReason: optional(blockReasonSchema),
  raisedTo: optional(text),
  passedOver: optional(texts),
  summary: optional(text),
  decisions: optional(texts),
  revisions: optional(z.array(revisionSchema)),
  spend: optional(spendSchema),
  breakdown: optional(breakdownSchema),
  attemptLimit: optional(number),
  escalateTo: optional(text),
  handoff: optional(z.object({ from: text, note: text, turn: optional(text), checkpoint: optional(text) })),
  checkpoint: optional(text),
  flow: optional(flowSchema),
  batch: optional(texts),
  followedUp: optional(boolean),
  returns: optional(number),
  redo: optional(z.object({ after: text, at: optional(number) })),
});
export type ArchivedWork = z.infer<typeof archivedWorkSchema>;
