import { BOT, USER } from "../protocol/message/message.ts";
import { NO_SPEND } from "../protocol/outcome.ts";
import { isPluginSender } from "../protocol/plugin-name.ts";
import { idNumber, NOTE_BREAK, type Task } from "../protocol/task.ts";
import { type Commit, changesBoard, type Event, type EventOf, isProgress } from "./event.ts";
import { applyAbandon, applyHandIn, applyTurnEnd, applyTurnStart } from "./evolve-turn.ts";
import { evolveWork, isWorkEvent } from "./evolve-work.ts";
import { deliver, markRead, pruneMail } from "./mail.ts";
import { patched, patchWork } from "./patch.ts";
import { receiptFile, receiptRooms } from "./receipt.ts";
import { type State, workOf } from "./state.ts";

const REFUSALS_KEPT = 100;
const QUESTIONS_KEPT = 200;
const NEW_ROUND = { turns: 0, progress: false };

export function evolveCommit(state: State, commit: Commit): void {
  if (commit.events.some(changesBoard)) state.updatedInRound = state.round;
  for (const event of commit.events) evolve(state, event, commit.at);
  for (const room of receiptRooms(commit)) markSeen(state, `${room}/${receiptFile(commit)}`);
  pruneMail(state);
}

/** Changes `state` in place. `fork` it first to keep the original. */
export function evolve(state: State, event: Event, at: number): void {
  if (changesBoard(event)) state.updatedAt = at;
  if (isProgress(event) || (event.kind === "gate-judged" && event.verdict !== "failed")) noteProgress(state);
  if (isWorkEvent(event)) {
    evolveWork(state, event, at);
    return;
  }
  switch (event.kind) {
    case "team-changed":
      state.team = event.team;
      for (const [id, work] of state.work) if (work.passedOver) patchWork(state, id, { passedOver: null });
      return;
    case "message-folded":
      foldMessage(state, event);
      return;
    case "fold-ended":
      for (const id of event.turns) state.turns.delete(id);
      state.readAhead.clear();
      state.queue = [];
      return;
    case "mail-sent":
      deliver(state, event.mail);
      return;
    case "mail-read":
      markRead(state, event.by, event.ids);
      return;
    case "notice": {
      const { to, text, wakes, finished, id = `${at}#${state.mail.size}` } = event;
      if (to === BOT || isPluginSender(to) || (to === USER && !wakes)) return;
      const rank = wakes ? "direct" : "routine";
      deliver(state, {
        id,
        at,
        from: BOT,
        text,
        ...(finished && { finished }),
        rank,
        unread: [to],
        wakes: wakes ? [to] : [],
      });
      return;
    }
    case "task-created": {
      const { task, root, key } = event;
      state.tasks.set(task.id, task);
      state.nextTask = Math.max(state.nextTask, idNumber(task.id) + 1);
      if (root) patchWork(state, task.id, { root });
      if (root) state.latestGoal = root;
      if (key) state.keys.set(`${task.created_by}:${key}`, task.id);
      return;
    }
    case "task-changed":
      changeTask(state, event);
      return;

    case "task-woken":
      state.asleep.delete(event.id);
      return;
    case "tasks-archived":
      archive(state, event.tasks);
      return;
    case "ids-reserved":
      state.nextTask = Math.max(state.nextTask, event.next);
      return;
    case "request-opened":
      state.requests.set(event.request.id, event.request);
      state.nextRequest = idNumber(event.request.id) + 1;
      if (event.request.task) state.asleep.delete(event.request.task);
      return;
    case "request-settled":
      state.requests.delete(event.id);
      return;
    case "question-asked": {
      state.questions.set(event.question.id, event.question);
      const [oldest] = state.questions.keys();
      if (oldest && state.questions.size > QUESTIONS_KEPT) state.questions.delete(oldest);
      return;
    }
    case "question-answered":
      state.questions.delete(event.id);
      return;
    case "checkpoint-noted":
      state.checkpoints.set(event.agent, event.checkpoint);
      return;
    case "memory-kept":
      state.memory.set(event.memory.id, event.memory);
      state.nextMemory = Math.max(state.nextMemory, idNumber(event.memory.id) + 1);
      return;
    case "memory-dropped":
      state.memory.delete(event.id);
      return;
    case "file-written":
    case "config-changed":
      return;
    case "phase-began":
      if (state.run && event.round > state.round) {
        const { stalled, round } = state.run;
        const more = round.turns > 0 && !round.progress ? 1 : 0;
        state.run = { ...state.run, stalled: stalled + more, round: NEW_ROUND };
      }
      state.round = event.round;
      state.phase = event.phase;
      state.taken = [];
      return;
    case "turn-started":
      applyTurnStart(state, event);
      return;
    case "turn-ended":
      applyTurnEnd(state, event);
      if (event.end.changed) noteProgress(state);
      return;
    case "turn-handed-in":
      applyHandIn(state, event.id);
      return;
    case "turn-abandoned":
      applyAbandon(state, event.id);
      return;
    case "turn-taken-by-hand":
      state.taken = [
        ...state.taken,
        { agent: event.agent, kind: state.phase === 2 ? "plan" : "execute", task: event.task },
      ];
      return;
    case "run-started": {
      const spend = state.run?.spend ?? NO_SPEND;
      const same = state.run?.scope.some((id) => event.scope.includes(id)) ? state.run : undefined;
      const { startedAt, firstTask } = same ?? { startedAt: at, firstTask: state.nextTask };
      state.run = { ...state.run, startedAt, firstTask, scope: event.scope, spend, stalled: 0, round: NEW_ROUND };
      return;
    }
    case "run-ended":
      state.run = null;
      for (const [name, record] of state.agents) state.agents.set(name, { ...record, failures: 0 });
      return;
    case "crash-noted":
      state.crashes.set(event.model, event.crashes);
      return;
    case "subscription-forgotten":
      state.subscriptions.delete(event.account);
      return;
    case "provider-paused":
      state.pauses.set(event.provider, event.pause);
      return;
    default:
      event satisfies never;
  }
}

function noteProgress(state: State): void {
  if (state.run) state.run = { ...state.run, stalled: 0, round: { ...state.run.round, progress: true } };
}

function foldMessage(state: State, { file, hash, from, refused }: EventOf<"message-folded">): void {
  if (!state.refused.delete(file)) markSeen(state, file);
  if (from === USER) noteProgress(state);
  if (refused === undefined) return;
  state.refused.set(file, hash);
  const [oldest] = state.refused.keys();
  if (oldest && state.refused.size > REFUSALS_KEPT) state.refused.delete(oldest);
}

function markSeen(state: State, file: string): void {
  const slash = file.indexOf("/");
  const room = file.slice(0, slash);
  state.seen.set(room, `${state.seen.get(room) ?? ""}${file.slice(slash + 1)}/`);
}

function changeTask(state: State, { id, set, note }: EventOf<"task-changed">): void {
  const before = state.tasks.get(id);
  if (!before) return;
  // Only finished work has a proof.
  const task = patched(before, set.status && set.status !== "done" ? { ...set, proof: null } : set);
  for (const key of ["start", "due", "done", "notes"] as const) task[key] ??= null;
  if (note) task.notes = task.notes ? `${task.notes}${NOTE_BREAK}${note}` : note;
  state.tasks.set(id, task);
  const { root } = workOf(state, id);
  if (set.status && root) state.latestGoal = root;
  if (workOf(state, id).passedOver) patchWork(state, id, { passedOver: null });
  if (set.status || set.assignee !== undefined || set.depends_on !== undefined) state.asleep.delete(id);
}

function archive(state: State, tasks: Task[]): void {
  // Those before the oldest of these stay as they are, and may be many.
  const first = tasks.reduce((least, { id }) => Math.min(least, idNumber(id)), state.archived.length);
  const letters = [...state.archived.slice(first)];
  for (const { id, status } of tasks) {
    letters[idNumber(id) - first] = status === "done" ? "d" : "c";
    for (const map of [state.tasks, state.work, state.asleep, state.cutOff]) map.delete(id);
  }
  state.archived = state.archived.slice(0, first) + Array.from(letters, (letter) => letter ?? " ").join("");
  for (const [key, id] of state.keys) if (!state.tasks.has(id)) state.keys.delete(key);
}
