import type { BlockReason } from "../../core/board/block-reason.ts";
import type { Event, EventOf, TurnResult } from "../../core/board/event.ts";
import type { Patch } from "../../core/board/patch.ts";
import type { PauseReason } from "../../core/board/pause.ts";
import type { ArchivedWork } from "../../core/board/schema/archived-work.ts";
import type { TurnEnd } from "../../core/board/turn.ts";
import type { Baseline, Feedback } from "../../core/board/work.ts";
import { namesOf } from "../../core/proof/evidence.ts";
import { reviewGate } from "../../core/protocol/gate.ts";
import { BOT } from "../../core/protocol/message/message.ts";

// Format 1 stored patches in place of events, and reasons as English. Only this file reads that format.

interface WorkChanged {
  kind: "work-changed";
  id: string;
  set: Patch<ArchivedWork & { excused: number; failedBefore: string[] }>;
}

export type Format1Event = Event | WorkChanged;

/** A format 1 commit's events as today's. The line itself is never rewritten, so its checksum holds. */
export const fromFormat1 = (events: Format1Event[]): Event[] =>
  events.flatMap((event, n): Event[] => {
    if (event.kind === "work-changed") return fromPatch(event, events[n - 1]);
    if (event.kind === "provider-paused")
      return [{ ...event, pause: { ...event.pause, reason: pauseReason(String(event.pause.reason)) } }];
    if (event.kind !== "turn-ended") return [event];
    const { end } = event;
    return [{ ...event, end: end.fault ? { ...end, fault: withSource(end.fault) } : end, result: resultOf(end) }];
  });

function resultOf({ ended, outcome }: TurnEnd): TurnResult {
  if (ended || outcome.kind === "exited") return "finished";
  return ["timed-out", "silent", "crashed", "too-long", "lost-session"].includes(outcome.kind) ? "failed" : "cut-off";
}

/** Each rule wrote its own set of keys, so the keys identify the event. */
function fromPatch({ id, set }: WorkChanged, previous?: Format1Event): Event[] {
  if (previous?.kind === "task-created" && previous.task.id === id && !previous.root)
    return [{ kind: "task-restored", id, work: set as ArchivedWork }];
  if (set.flow) return [{ kind: "workflow-started", id, flow: set.flow }];
  if (previous?.kind === "task-created" && previous.task.id === id) {
    const { attemptLimit: attempts, escalateTo, waived: without = [] } = set as ArchivedWork;
    return [{ kind: "stage-configured", id, attempts, escalateTo, without }];
  }
  if (set.report) return [fromReport(id, set as ArchivedWork & Required<Pick<ArchivedWork, "report">>)];
  if (set.raisedTo) {
    const reason = reasonOf(previous?.kind === "task-changed" ? previous : undefined);
    return [{ kind: "task-blocked", id, reason, raisedTo: set.raisedTo, count: set.blocks ?? 0 }];
  }
  if (set.excused === null) return [{ kind: "task-reopened", id, byUser: set.blocks === null }];
  if (set.raisedTo === null) return [{ kind: "block-lifted", id }];
  if (set.batch === null) return [{ kind: "stage-reset", id }];
  if (set.spans) return [{ kind: "change-detected", id, span: set.spans.at(-1), authors: set.authors ?? [] }];

  const events: (Event | false | null | undefined | "" | 0)[] = [
    set.spans === null ? { kind: "change-undone", id } : set.branch === null && { kind: "branch-released", id },
    set.report === null && { kind: "report-withdrawn", id },
    set.feedback === null && { kind: "feedback-cleared", id },
    set.feedback && { kind: "feedback-given", id, feedback: withSource(set.feedback) },
    set.branch && { kind: "branch-assigned", id, branch: set.branch.name, goal: set.branch.goal },
    ...(set.landed ?? []).map((commit): Event => ({ kind: "task-landed", id, commit })),
    set.failedBefore && { kind: "baseline-taken", id, baseline: baselineWith(set.failedBefore) },
    set.waived && { kind: "gates-waived", id, gates: set.waived },
    set.handoff && { kind: "task-handed-over", id, ...set.handoff },
    typeof set.checkpoint === "string" && { kind: "checkpoint-kept", id, text: set.checkpoint },
    set.batch && { kind: "stage-fanned-out", id, tasks: set.batch },
    set.followedUp && { kind: "stage-followed-up", id },
    set.summary && { kind: "vote-decided", id, choice: set.summary },
  ];
  return events.flatMap((event) => event || []);
}

/** Format 1 knew which checks failed before a task, and not which of their tests. */
const baselineWith = (checks: string[]): Baseline => ({
  failing: checks.map((check) => ({ check, failures: namesOf([]) })),
});

function fromReport(id: string, set: ArchivedWork & Required<Pick<ArchivedWork, "report">>): Event {
  const { report, summary } = set;
  if (summary === undefined) return { kind: report.misses ? "review-missed" : "change-detected", id };
  return {
    kind: "task-reported",
    id,
    report: report.id,
    by: report.by,
    changed: report.changed,
    summary: summary ?? undefined,
  };
}

function reasonOf(change?: EventOf<"task-changed">): BlockReason {
  const text = change?.set.blocked ?? "";
  if (change?.by !== BOT) return { kind: "stated", text };
  const [, gate, obstacle] = /^(\S+) cannot be held: (.*)$/s.exec(text) ?? [];
  if (gate && obstacle) return { kind: "gate-unavailable", gate, obstacle };
  const [, reviewer, turns] = /^(\S+) gave no verdict in (\d+) turns$/.exec(text) ?? [];
  if (reviewer) return { kind: "no-verdict", gate: reviewGate(reviewer).name, reviewer, turns: Number(turns) };
  const [, attempts, cause] = /^gave up after (\d+) attempts?: (.*)$/s.exec(text) ?? [];
  if (cause) return { kind: "out-of-attempts", attempts: Number(attempts), cause, gate: failedCheck(cause) };
  const check = failedCheck(text);
  return check ? { kind: "still-failing", gate: check, cause: text } : { kind: "fault", text };
}

function withSource(feedback: Feedback): Feedback {
  const gate = failedCheck(feedback.cause);
  if (gate) return { ...feedback, source: { kind: "gate", gate } };
  return feedback.cause === "a commit hook refused the work"
    ? { ...feedback, source: { kind: "commit-hook" } }
    : feedback;
}

const failedCheck = (cause: string): string | undefined => /^(check:\S+) failed/.exec(cause)?.[1];

const pauseReason = (text: string): PauseReason =>
  text === "its usage limit is reached" ? { kind: "usage-limit" } : { kind: "outage", detail: text };
