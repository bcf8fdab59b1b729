import { describeOutcome } from "../../core/board/after-turn.ts";
import type { Commit, Event, EventOf } from "../../core/board/event.ts";
import { describePause } from "../../core/board/pause.ts";
import type { State } from "../../core/board/state.ts";
import type { Turn } from "../../core/board/turn.ts";
import { parseGate, reviewerOf } from "../../core/protocol/gate.ts";
import { USER } from "../../core/protocol/message/message.ts";
import { modelName, viaName } from "../../core/protocol/settings/model-choice.ts";
import { counted, formatDuration, formatSpend } from "../../core/protocol/text/amounts.ts";
import { oneLine } from "../../core/protocol/text/plain-text.ts";
import type { Workspace } from "../../store/workspace.ts";
import { allowLine } from "../queries/needs.ts";
import { readLastRun } from "../run/last-run.ts";
import { type Line, toned } from "./lines.ts";

/** Formats commits as log lines: turns, changes to the board, and notices for the user. */
export class LogFormatter {
  private readonly turns = new Map<string, Turn>();
  /** The tasks whose title a turn's line has given. */
  private readonly titled = new Set<string>();
  /** Why each task was last sent back, if a line has said so. */
  private readonly told = new Map<string, string>();
  subscription: boolean;

  /** With the workspace, dollars are labelled as its latest run labelled them. */
  constructor(workspace?: Workspace) {
    this.subscription = !!workspace && !!readLastRun(workspace)?.subscription;
  }

  /** `state` gives the tasks' titles, and the turns that began before the first commit that is formatted. */
  format({ events }: Commit, state: State): Line[] {
    const opening = events.find((event) => event.kind === "phase-began" && event.phase === 2);
    const lines = oneChangeEach(withoutRefusalNotices(events)).flatMap((event) => this.line(event, state) ?? []);
    return opening?.kind === "phase-began" ? [toned("strong", `Round ${opening.round}`), ...lines] : lines;
  }

  private line(event: Event, state: State): Line | Line[] | undefined {
    switch (event.kind) {
      case "turn-started":
        this.turns.set(event.turn.id, event.turn);
        return this.turnStart(event.turn, state);
      case "turn-ended":
        return this.turnEnd(event, this.turns.get(event.id) ?? state.turns.get(event.id));
      case "task-created": {
        const { id, title, assignee } = event.task;
        return `  + ${id} ${oneLine(title, 80)}${assignee && ` (${assignee})`}`;
      }
      case "task-changed":
        return this.taskChange(event, state);
      case "gate-judged":
        if (event.verdict === "failed") this.told.set(event.id, causeOf(event));
        return toned(
          event.verdict === "failed" ? "bad" : "good",
          `    ${event.id} ${event.gate} ${VERDICTS[event.verdict]}`,
        );
      case "message-folded":
        return event.refused && toned("bad", `  ! ${oneLine(`${event.file} was refused: ${event.refused}`)}`);
      case "request-opened":
        return toned(
          "notable",
          `  ? ${event.request.id} from ${event.request.from}: ${oneLine(event.request.subject, 120)}`,
        );
      case "notice":
        return event.to === USER && event.wakes ? toned("notable", `  ! ${oneLine(event.text, 400)}`) : undefined;
      case "provider-paused":
        if (event.pause.until === 0) return undefined;
        return toned("notable", `  ! ${oneLine(describePause({ name: event.provider, ...event.pause }))}`);
      case "tasks-archived":
        return toned("faint", `    ${counted(event.tasks.length, "finished task")} archived`);
      default:
        return undefined;
    }
  }

  /** Leaves out a reason that only repeats the turn's name or an earlier line. A task's first turn gives its title. */
  private turnStart(turn: Turn, state: State): Line {
    const { task = "", reason } = turn;
    const name = `  ${turnName(turn)}${alternativeOf(turn)}`;
    const cause = /^\S+ came back: (.*)/s.exec(reason)?.[1];
    if (cause) return `${name} again${cause === this.told.get(task) ? "" : ` (${oneLine(cause, 120)})`}`;
    if (!ROUTINE_REASON.test(reason)) return `${name}: ${oneLine(reason, 120)}`;
    const title = !this.titled.has(task) && state.tasks.get(task)?.title;
    if (!title) return name;
    this.titled.add(task);
    return `${name}: ${oneLine(title, 80)}`;
  }

  private taskChange(event: EventOf<"task-changed">, state: State): Line | undefined {
    const { id, set, why, quiet } = event;
    if (quiet) return undefined;
    const isTold = set.status === "in-progress" && why === this.told.get(id);
    // A cause is told once for each time that it happens.
    if (set.status === "in-review") this.told.delete(id);
    if (why) this.told.set(id, why);
    const isMidway = this.titled.has(id) && (set.status === "in-review" || set.status === "in-progress");
    return changeLine(
      isTold ? { ...event, why: undefined } : event,
      isMidway ? "" : (state.tasks.get(id)?.title ?? ""),
    );
  }

  private turnEnd({ id, end }: EventOf<"turn-ended">, turn?: Turn): Line[] {
    this.turns.delete(id);
    const how = end.ended ? "ended" : end.outcome.kind === "interrupted" ? "was stopped" : describeOutcome(end.outcome);
    const time = turn ? ` after ${formatDuration(end.at - turn.startedAt)}` : "";
    const spent = end.spend.tokens > 0 ? `, ${formatSpend(end.spend, this.subscription)}` : "";
    return [
      toned(
        end.ended ? "faint" : "notable",
        `    turn ${id} ${oneLine(how, 300)}${end.worker ? ` on ${end.worker}` : ""}${time}${spent}`,
      ),
      ...end.denied.map(({ call, rule }) =>
        toned(
          "notable",
          `    denied: ${oneLine(call, 120)}${rule ? `. To grant it: ${oneLine(allowLine(rule))}` : ""}`,
        ),
      ),
    ];
  }
}

const ROUTINE_REASON = /^\S+ (is ready|is in progress|waits for its review)$/;

/** The cause that a task is sent back with, when it says no more than the line of the failed gate. */
const causeOf = ({ gate, by }: EventOf<"gate-judged">): string =>
  reviewerOf(parseGate(gate)) ? `${by} asked for changes` : `${gate} failed`;

const alternativeOf = ({ using }: Turn): string =>
  using?.via ? ` with ${viaName(using.via)}, ${modelName(using)}` : "";

export const turnName = ({ agent, kind, task }: Pick<Turn, "agent" | "kind" | "task">): string =>
  `${agent} ${{ plan: "plans", execute: "works on", review: "reviews" }[kind]}${task ? ` ${task}` : ""}`;

/** Merges the changes that one commit makes to a task into the last of them. */
function oneChangeEach(events: Event[]): Event[] {
  const latest = new Map<string, number>();
  const merged: (Event | undefined)[] = [];
  for (const event of events) {
    if (event.kind !== "task-changed" || event.quiet) {
      merged.push(event);
      continue;
    }
    const at = latest.get(event.id) ?? merged.length;
    const earlier = merged[at] as EventOf<"task-changed"> | undefined;
    const why = event.why ?? (event.set.status ? undefined : earlier?.why);
    if (earlier) merged[at] = undefined;
    latest.set(event.id, merged.push({ ...earlier, ...event, set: { ...earlier?.set, ...event.set }, why }) - 1);
  }
  return merged.filter((event) => event !== undefined);
}

const VERDICTS = {
  passed: "passed",
  cached: "passed (on the same files before)",
  "still-failing": "still fails as before, with no new failure",
  "no-tests": "found no tests to run",
  flaky: "passed on its second run: flaky",
  failed: "failed",
};

/** A refusal has a line of its own, so the notice that follows it would say the same again. */
const withoutRefusalNotices = (events: Event[]): Event[] =>
  events.filter((event, n) => {
    const previous = events[n - 1];
    return !(event.kind === "notice" && previous?.kind === "message-folded" && previous.refused);
  });

function changeLine({ id, set, note, why }: EventOf<"task-changed">, title: string): Line | undefined {
  const { status, assignee, start: _start, done: _done, attempts, blocked, ...others } = set;
  const changes = [
    status,
    assignee !== undefined && (assignee ? `assigned to ${assignee}` : "unassigned"),
    attempts && `${counted(attempts, "attempt")} used`,
    !status && Object.keys(others).length > 0 && `${Object.keys(others).join(", ")} changed`,
    !status && note && "note added",
  ].filter(Boolean);
  if (changes.length === 0) return undefined;
  const reason = why || blocked;
  const text = `  ~ ${id}${title && ` ${oneLine(title, 60)}`}: ${changes.join(", ")}${reason ? ` (${oneLine(reason, 160)})` : ""}`;
  return status === "done" ? toned("good", text) : status === "blocked" ? toned("bad", text) : text;
}
