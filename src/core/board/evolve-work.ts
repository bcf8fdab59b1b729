import { BOT } from "../protocol/message/message.ts";
import type { Event } from "./event.ts";
import { including, type Patch, patchWork } from "./patch.ts";
import { type State, type Work, workOf } from "./state.ts";
import type { WorkEvent } from "./work-event.ts";

const FINDINGS_KEPT = 6;
const FINDING_LENGTH = 2000;
const FILES_KEPT = 100;

type Reducers = {
  [K in WorkEvent["kind"]]: (work: Work, event: Extract<WorkEvent, { kind: K }>) => Patch<Work>;
};

const REDUCERS: Reducers = {
  "task-reported": ({ authors }, { report, by, changed, tree, summary }) => ({
    report: { id: report, by, changed, tree, passed: [] },
    authors: by === BOT ? authors : including(authors, by),
    summary: summary ?? null,
    unfinished: null,
    redo: null,
  }),
  "report-withdrawn": () => ({ report: null }),
  "decisions-recorded": (work, { decisions }) => ({ decisions: including(work.decisions, decisions) }),
  "task-revised": ({ revisions = [], flow }, { revision }) => ({
    revisions: [...revisions, revision],
    flow: flow && null,
  }),
  "gate-judged": ({ report }, { gate, verdict, tree }) => ({
    report: report && {
      ...report,
      tree: tree ?? report.tree,
      passed: verdict === "failed" ? [] : [...report.passed, gate],
      misses: 0,
    },
  }),
  "gates-waived": ({ waived }, { gates }) => ({ waived: including(waived, ...gates) }),
  "review-missed": ({ report }) => ({ report: report && { ...report, misses: (report.misses ?? 0) + 1 } }),
  "change-detected": (work, { span, authors }) => ({
    changed: true,
    report: work.report && { ...work.report, changed: true },
    spans: span && [...(work.spans ?? []), span],
    authors: authors && including(work.authors, ...authors),
  }),
  "change-undone": () => ({
    spans: null,
    branch: null,
    landed: null,
    changed: null,
    failedBefore: null,
    decisions: null,
    summary: null,
  }),
  "baseline-failed": ({ failedBefore }, { checks }) => ({ failedBefore: including(failedBefore, ...checks) }),
  "failure-excused": ({ excused = 0 }) => ({ excused: excused + 1 }),
  "feedback-given": ({ findings = [] }, { feedback }) => ({
    feedback,
    findings: [...findings, { cause: feedback.cause, evidence: feedback.evidence.slice(0, FINDING_LENGTH) }].slice(
      -FINDINGS_KEPT,
    ),
  }),
  "feedback-cleared": () => ({ feedback: null }),
  "task-blocked": (_, { reason, raisedTo, count }) => ({ blockReason: reason, raisedTo, blocks: count }),
  "block-lifted": ({ blocks = 1 }) => ({ blockReason: null, raisedTo: null, blocks: blocks - 1 }),
  "task-reopened": (_, { byUser }) => ({
    report: null,
    excused: null,
    blockReason: null,
    raisedTo: null,
    blocks: byUser ? null : undefined,
  }),
  "task-handed-over": (_, { from, note, turn, checkpoint }) => ({ handoff: { from, note, turn, checkpoint } }),
  "task-left-unfinished": ({ unfinished }, { summary, files }) => ({
    unfinished: {
      summary: summary || (unfinished?.summary ?? ""),
      files: including(unfinished?.files, ...files).slice(0, FILES_KEPT),
    },
  }),
  "ruling-made": ({ rulings = [] }, { about, text }) => ({ rulings: [...rulings, { about, text }] }),
  "branch-assigned": (_, { branch, goal }) => ({ branch: { name: branch, goal } }),
  "branch-released": () => ({ branch: null }),
  "task-landed": ({ landed }, { commit }) => ({ landed: including(landed, commit) }),
  "checkpoint-kept": (_, { text }) => ({ checkpoint: text }),
  "task-restored": (_, { work }) => work,
  "workflow-started": (_, { id, flow }) => ({ flow, root: id, report: null, feedback: null }),
  "stage-configured": (_, { attempts, escalateTo, without }) => ({
    attemptLimit: attempts,
    escalateTo,
    waived: without.length > 0 ? without : undefined,
  }),
  "stage-fanned-out": (_, { tasks }) => ({ batch: tasks }),
  "stage-followed-up": () => ({ followedUp: true }),
  "vote-decided": (_, { choice }) => ({ summary: choice }),
  "stage-reset": ({ batch }, { after, at }) => ({
    report: null,
    batch: null,
    followedUp: batch && null,
    blockReason: null,
    raisedTo: null,
    redo: after ? { after, at } : undefined,
  }),
  "stage-returned": ({ returns = 0 }) => ({ returns: returns + 1 }),
  "dependency-met": () => ({}),
};

export const isWorkEvent = (event: Event): event is WorkEvent => Object.hasOwn(REDUCERS, event.kind);

export function evolveWork(state: State, event: WorkEvent): void {
  const reduce = REDUCERS[event.kind] as (work: Work, event: WorkEvent) => Patch<Work>;
  patchWork(state, event.id, reduce(workOf(state, event.id), event));
}
