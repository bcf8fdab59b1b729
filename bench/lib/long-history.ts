import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { archiveOld } from "../../src/core/board/archive.ts";
import type { Event } from "../../src/core/board/event.ts";
import { extend, judge } from "../../src/core/board/fold.ts";
import { formatTime, messageFileName } from "../../src/core/protocol/message/file-name.ts";
import { type Message, pairRoom } from "../../src/core/protocol/message/message.ts";
import { writeMessage } from "../../src/core/protocol/message/write-message.ts";
import { NO_SPEND } from "../../src/core/protocol/outcome.ts";
import { taskId } from "../../src/core/protocol/task.ts";
import { loadState } from "../../src/store/journal/history.ts";
import { journalLine } from "../../src/store/journal/journal.ts";
import { outputsOf } from "../../src/store/journal/outputs.ts";
import { loadSettings } from "../../src/store/settings.ts";
import { JOURNAL, openWorkspace } from "../../src/store/workspace.ts";
import { digest } from "../../src/system/files/digest.ts";
import { project, script } from "../../test/support/project.ts";
import { runOnce } from "./timing.ts";
import { rounds } from "./workspace.ts";

const NOTES =
  "The importer drops rows whose date has no zone. Keep them, read the date as UTC and add a test.\n".repeat(10);

export interface Shape {
  agents: number;
  /** Half are one chain of dependencies, and a quarter the subtasks of one task. There is as much unread mail. */
  open: number;
  memories: number;
  /** In each, one turn makes a task, discusses it and finishes it: four messages and a receipt. */
  rounds: number;
}

export const turnIn = (round: number, { agents }: Shape): string => `${round}-agent-${round % agents}-0123abcd`;

/** A project with a past. The bot's own rules decide; no agent is started. */
export async function projectWithHistory(shape: Shape) {
  const agent = (n: number): string => `agent-${n % shape.agents}`;
  const agents = Object.fromEntries(Array.from({ length: shape.agents }, (_, n) => [agent(n), script("true")]));
  const p = await project({ agents });
  const { state, record, say, commit } = recorder(p.workspace);
  const create = (n: number, fields: Partial<Message> = {}) =>
    say("general", agent(n), { type: "task-create", subject: `Case ${n}`, assignee: agent(n), body: NOTES, ...fields });

  const [chain, fan] = [Math.floor(shape.open / 2), Math.floor(shape.open * 0.75)];
  for (let n = 0; n < shape.open; n++) {
    create(
      n,
      n > 0 && n < chain ? { depends_on: [taskId(n)] } : n > chain && n < fan ? { parent: taskId(chain + 1) } : {},
    );
    say("general", agent(n + 1), { to: [n % 4 ? agent(n) : "user"], body: NOTES });
    if (n % 20 === 19) commit();
  }
  for (let n = 0; n < shape.memories; n++) {
    say("general", agent(n), { type: "memory", topic: "decisions", subject: `Rows of kind ${n} are read as UTC` });
    commit();
  }
  for (let round = 1; round <= shape.rounds; round++) {
    const [one, other] = [agent(round), agent(round + 1 + (round % 3))];
    const [ref, id] = [taskId(state.nextTask), turnIn(round, shape)];
    create(round);
    const about = { id, agent: one, kind: "execute", task: ref, reason: `${ref} is ready`, round } as const;
    const turn = { ...about, startedAt: Date.now(), place: "in-place", shown: [], offered: [], share: { tokens: 0 } };
    record({ kind: "turn-started", turn, pinned: [], woken: false });
    commit();
    const end = {
      at: Date.now(),
      outcome: { kind: "exited" },
      ended: true,
      spend: NO_SPEND,
      changed: false,
      denied: [],
    };
    record({ kind: "turn-ended", id, end, result: "finished" });
    const talk = say(pairRoom(one, other), one, { to: [other], body: `I have taken ${ref}.`, turn: id });
    say("general", one, { type: "task-done", ref, body: "Done, with a test.", turn: id });
    say("general", one, { type: "turn-end", subject: `Finished ${ref}`, turn: id });
    record({ kind: "fold-ended", turns: [id] }, { kind: "mail-read", by: other, ids: [talk] });
    if (round % 25 === 0) record(...archiveOld(state));
    record({ kind: "phase-began", round: round + 1, phase: 1 });
    commit();
  }
  runOnce(p, rounds("bot"));
  return p;
}

/** Writes messages and their journal without the lock, the syncs and the copies of the state that a real fold has. */
function recorder(root: string) {
  const workspace = openWorkspace(root);
  const { state, position } = loadState(workspace);
  let { seq, sum } = position;
  let at = Date.now() - 30 * 24 * 3600_000;
  const draft = { state, events: [] as Event[] };
  const record = (...events: Event[]): void => extend(draft, events, at);
  const write = (path: string, text: string): void => {
    mkdirSync(dirname(workspace.path(path)), { recursive: true });
    writeFileSync(workspace.path(path), text);
  };

  function say(room: string, from: string, fields: Partial<Message>): string {
    const file = `${room}/${messageFileName(++at, from)}`;
    const message = { type: "message", from, to: ["all"], subject: "News", body: "", time: formatTime(at), ...fields };
    const text = writeMessage(message);
    write(`chatrooms/${file}`, text);
    const reading = { kind: "message", message, warnings: [] };
    const { events } = judge(state, { file, room, at, modifiedAt: at, hash: digest(text), signed: false, reading });
    if (events[0].refused) throw new Error(JSON.stringify(events[0]));
    record(...events);
    return file;
  }

  function commit(): void {
    const next = { seq: ++seq, at: ++at, events: draft.events.splice(0) };
    const written = journalLine(next, sum);
    sum = written.sum;
    appendFileSync(workspace.path(JOURNAL), written.line);
    for (const [path, text] of outputsOf(next)) write(path, text);
    state.mail.clear();
  }

  record({ kind: "team-changed", team: loadSettings(workspace).team });
  return { state, record, say, commit };
}
