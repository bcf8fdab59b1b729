import { NO_EVIDENCE } from "../proof/evidence.ts";
import { BOT, USER } from "../protocol/message/message.ts";
import { fromArchived } from "./archive.ts";
import type { Event, WorkEvent } from "./event.ts";
import { including, type Patch, patchWork } from "./patch.ts";
import { type State, workOf } from "./state.ts";
import type { Work } from "./work.ts";

const FINDINGS_KEPT = 6;
const FINDING_LENGTH = 2000;
const FILES_KEPT = 100;

type Reducers = {
  [K in WorkEvent["kind"]]: (work: Work, event: Extract<WorkEvent, { kind: K }>, at: number) => Patch<Work>;
};

const REDUCERS: Reducers = {
  "task-reported": (
    { authors, evidence = NO_EVIDENCE, ...work },
    { report, by, changed, tree, summary, testsChanged = work.testsChanged, alreadyFailing },
  ) => ({
    // Keep an earlier report's reason, as the test changes that it explained are still in the work.
    testsChanged,
    gatesPassed: null,
    evidence: { ...evidence, report, changed, checks: [], testFiles: [], testsChanged, alreadyFailing },
    report: { id: report, by, changed, tree, passed: [] },
    authors: by === BOT ? authors : including(authors, by),
    summary: summary ?? null,
    unfinished: null,
    redo: null,
  }),
  "report-withdrawn": () => ({ report: null }),
  "decisions-recorded": (work, { decisions }) => ({ decisions: including(work.decisions, decisions) }),
  "task-revised": ({ revisions = [], flow, summary }, { revision }) => ({
    revisions: [...revisions, { ...revision, follows: summary }],
    flow: flow && null,
  }),
  "gate-judged": (
    { report, evidence = NO_EVIDENCE },
    { gate, by, verdict, tree, concerns, evidence: findings = "" },
    at,
  ) => ({
    report: report && {
      ...report,
      tree: tree ?? report.tree,
      passed: verdict === "failed" ? [] : including(report.passed, gate),
      misses: 0,
    },
    gatesPassed: verdict === "failed" ? null : including(report?.passed, gate),
    evidence:
      by === BOT
        ? undefined
        : {
            ...evidence,
            verdicts: [
              ...evidence.verdicts,
              { gate, by, approved: verdict !== "failed", findings, concerns, report: report?.id ?? "", at },
            ],
          },
  }),
  "checks-run": ({ evidence = NO_EVIDENCE }, { changed, checks, testFiles, testsChanged }) => ({
    evidence: { ...evidence, changed, checks, testFiles, testsChanged },
  }),
  "verdicts-expired": ({ report }, { tree }) => ({ report: report && { ...report, tree, passed: [] } }),
  "gates-waived": ({ waived, evidence = NO_EVIDENCE }, { gates, reason }, at) => ({
    waived: including(waived, ...gates),
    evidence: {
      ...evidence,
      waivers: [
        ...evidence.waivers,
        ...gates.filter((gate) => !waived?.includes(gate)).map((gate) => ({ gate, by: USER, at, reason })),
      ],
    },
  }),
  "gates-kept": ({ keptGates }, { gates, goalGates }) => ({
    keptGates: {
      gates: including(keptGates?.gates, ...gates),
      goalGates: including(keptGates?.goalGates, ...goalGates),
    },
  }),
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
    baseline: null,
    mayHaveChanged: null,
    testsChanged: null,
    evidence: null,
    decisions: null,
    summary: null,
  }),
  "baseline-taken": (_, { baseline }) => ({ baseline }),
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
  "task-restored": (_, { work }) => fromArchived(work),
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

export function evolveWork(state: State, event: WorkEvent, at: number): void {
  const reduce = REDUCERS[event.kind] as (work: Work, event: WorkEvent, at: number) => Patch<Work>;
  patchWork(state, event.id, reduce(workOf(state, event.id), event, at));
}
