import { readFileName, roomOf } from "../protocol/message/file-name.ts";
import { BOT, type Reading, USER } from "../protocol/message/message.ts";
import { describeWarning, type Warning } from "../protocol/message/warning.ts";
import { isFinished } from "../protocol/task.ts";
import { audience } from "./audience.ts";
import { decide } from "./decide.ts";
import { alert, type Event, isProgress } from "./event.ts";
import { evolve } from "./evolve.ts";
import { isWorkEvent } from "./evolve-work.ts";
import { advanceGates } from "./gates.ts";
import { keepDroppedGates } from "./kept-gates.ts";
import { fork, type State } from "./state.ts";
import { isActive, type Team } from "./team.ts";
import { advanceWorkflow } from "./workflow/advance.ts";

/** A message file as the workspace found it. */
export interface Posted {
  /** `<room>/<name>`. */
  file: string;
  room: string;
  /** The stamp in its name, or else when it was last modified. */
  at: number;
  modifiedAt: number;
  hash: string;
  signed: boolean;
  reading: Reading;
}

export interface Fold {
  events: Event[];
  /** The state after them. */
  state: State;
  /** The files that it took, in order. */
  files: Posted[];
}

/** What the bot makes of these files now. Committed, this is a fold; otherwise it is a preview. */
export function planFold(before: State, team: Team, posted: Posted[], at: number): Fold {
  const fold: Fold = { events: [], state: fork(before), files: inOrder(before, posted) };
  if (JSON.stringify(team) !== JSON.stringify(before.team))
    extend(fold, [...keepDroppedGates(before, team), { kind: "team-changed", team }], at);
  for (const file of fold.files) extend(fold, judge(fold.state, file).events, at);

  const turns = [...before.turns.values()].filter((turn) => turn.end).map((turn) => turn.id);
  if (turns.length > 0 || fold.files.length > 0) extend(fold, [{ kind: "fold-ended", turns }], at);
  return fold;
}

/** Adds events, and then whatever follows from them for the tasks that they touch. */
export function extend(fold: Pick<Fold, "events" | "state">, events: Event[], at: number): void {
  const { state } = fold;
  const touched = new Set<string>();
  for (const event of events) {
    evolve(state, event, at);
    fold.events.push(event);
    if (event.kind === "team-changed") for (const id of state.tasks.keys()) touched.add(id);
    if (event.kind === "task-changed" || isWorkEvent(event)) touched.add(event.id);
  }
  const [cause] = events;
  for (const id of touched) {
    const task = state.tasks.get(id);
    if (!task) continue;
    const own = isFinished(task.status) ? dropRequests(state, id) : advanceGates(state, task, at);
    const follows = own.length > 0 && !isFinished(task.status) ? own : [...own, ...advanceWorkflow(state, task, at)];
    if (follows.length === 0) continue;
    extend(fold, cause?.kind === "message-folded" ? inReplyTo(cause.file, follows, id) : follows, at);
  }
}

export interface Judgement {
  /** That the file was folded, and its effects or the notice of its refusal. */
  events: Event[];
  refused?: string;
  warnings: Warning[];
}

/** What the bot makes of one file. */
export function judge(state: State, posted: Posted): Judgement {
  const { file, room, at, hash, reading } = posted;
  if (reading.kind === "fault") return refusal(state, posted, reading.from, reading.reason);
  const { message } = reading;
  const { from } = message;
  if (from === BOT) return { events: [{ kind: "message-folded", file, hash, from }], warnings: [] };

  const turn = state.turns.get(message.turn ?? "");
  const decision = decide(state, message, { ...posted, turn });
  if (decision.kind === "refused") return refusal(state, posted, from, decision.reason);

  const events = [...decision.events];
  const warnings = [...reading.warnings, ...decision.warnings];
  for (const warning of warnings) events.push(alert(from, `${file}: ${describeWarning(warning)}`));
  if (turn?.task && state.asleep.has(turn.task) && events.some(isProgress)) {
    events.push({ kind: "task-woken", id: turn.task });
  }
  const readers = audience(state.team, room, message);
  if (readers.unread.length > 0) events.push({ kind: "mail-sent", mail: { id: file, at, from, ...readers } });
  return { events: [{ kind: "message-folded", file, hash, from }, ...inReplyTo(file, events)], warnings };
}

function refusal(state: State, { file, room, hash }: Posted, from: string | undefined, reason: string): Judgement {
  const sender = from ?? readFileName(file.slice(room.length + 1)).sender ?? USER;
  const notice = alert(isActive(state.team, sender) ? sender : USER, `${file} was refused: ${reason}`);
  const folded: Event = { kind: "message-folded", file, hash, refused: reason };
  return { events: [folded, ...inReplyTo(file, [notice], hash)], refused: reason, warnings: [] };
}

function inReplyTo(file: string, events: Event[], tag = ""): Event[] {
  const room = roomOf(file);
  return events.map((event, n) => (event.kind === "notice" ? { ...event, room, id: `${file}#${tag}${n}` } : event));
}

function dropRequests(state: State, task: string): Event[] {
  return [...state.requests.values()].filter((r) => r.task === task).map(({ id }) => ({ kind: "request-settled", id }));
}

/** Skips messages from live turns. Those that a turn was already shown come first, and the rest by timestamp. */
function inOrder(state: State, posted: Posted[]): Posted[] {
  const pinned = new Map(state.queue.map((file, n) => [file, n]));
  const place = ({ file }: Posted): number => pinned.get(file) ?? pinned.size;
  const name = ({ file, room }: Posted): string => file.slice(room.length);
  const compare = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);
  return posted
    .filter(({ reading }) => {
      const turn = reading.kind === "message" && state.turns.get(reading.message.turn ?? "");
      return !turn || turn.end;
    })
    .sort((a, b) => place(a) - place(b) || a.at - b.at || compare(name(a), name(b)) || compare(a.room, b.room));
}
