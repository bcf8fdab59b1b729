import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { archiveOld } from "../../src/board/archive.ts";
import type { Event } from "../../src/board/event.ts";
import { evolveCommit } from "../../src/board/evolve.ts";
import { planFold } from "../../src/board/fold.ts";
import { formatTime, messageFileName } from "../../src/protocol/file-name.ts";
import { type Message, pairRoom } from "../../src/protocol/message.ts";
import { taskId } from "../../src/protocol/task.ts";
import { writeMessage } from "../../src/protocol/write-message.ts";
import { loadState } from "../../src/workspace/history.ts";
import { journalLine } from "../../src/workspace/journal.ts";
import { outputsOf } from "../../src/workspace/outputs.ts";
import { readPosted } from "../../src/workspace/rooms.ts";
import { readSetup } from "../../src/workspace/setup.ts";
import { JOURNAL, openWorkspace } from "../../src/workspace/workspace.ts";
import { project, script } from "../../test/support/project.ts";
import { runOnce } from "./timing.ts";
import { rounds } from "./workspace.ts";

const NOTES =
  "The importer drops rows whose date has no zone. Keep them, read the date as UTC and add a test.\n".repeat(10);
const CHAIN = 100;

/**
 * A project with 100 agents in 100 pair rooms, 1,000 open tasks with long notes in chains of 100, and `count` rounds
 * behind it. In each round a task is made, discussed and done. The bot's own rules decide; no agent is started.
 */
export async function projectWithHistory(count: number) {
  const agent = (n: number): string => `agent-${n % 100}`;
  const p = await project({
    agents: Object.fromEntries(Array.from({ length: 100 }, (_, n) => [agent(n), script("true")])),
  });
  const workspace = openWorkspace(p.workspace);
  const { team } = readSetup(workspace);
  let { state, position } = loadState(workspace);
  let at = Date.now() - 30 * 24 * 3600_000;

  const write = (path: string, text: string): void => {
    mkdirSync(dirname(workspace.path(path)), { recursive: true });
    writeFileSync(workspace.path(path), text);
  };
  const say = (room: string, from: string, fields: Partial<Message>): string => {
    const file = `${room}/${messageFileName(++at, from)}`;
    write(
      `chatrooms/${file}`,
      writeMessage({ type: "message", from, to: ["all"], subject: "News", body: "", time: formatTime(at), ...fields }),
    );
    return file;
  };
  const commit = (files: string[], ...more: Event[]): void => {
    const fold = planFold(
      state,
      team,
      files.flatMap((file) => readPosted(workspace, file) ?? []),
      at,
    );
    const refusal = fold.events.find((event) => event.kind === "message-folded" && event.refused);
    if (refusal) throw new Error(JSON.stringify(refusal));
    const next = { seq: position.seq + 1, at: ++at, events: [...fold.events, ...archiveOld(fold.state), ...more] };
    const { line, sum } = journalLine(next, position.sum);
    appendFileSync(workspace.path(JOURNAL), line);
    for (const [path, text] of outputsOf(next)) write(path, text);
    evolveCommit(state, next);
    position = { ...position, seq: next.seq, sum };
  };
  const create = (n: number, fields: Partial<Message>): string =>
    say("general", agent(n), { type: "task-create", subject: `Case ${n}`, assignee: agent(n), body: NOTES, ...fields });

  commit(Array.from({ length: 1000 }, (_, n) => create(n, { depends_on: n % CHAIN ? [taskId(n)] : undefined })));
  for (let round = 1; round <= count; round++) {
    const [one, other] = [agent(round), agent(round + 1)];
    const ref = taskId(state.nextTask);
    const files = [
      create(round, {}),
      say(pairRoom(one, other), one, { to: [other], body: `I have taken ${ref}.` }),
      say("general", one, { type: "task-done", ref, body: "Done, with a test." }),
    ];
    const read: Event = {
      kind: "mail-read",
      by: one,
      ids: [...state.mail.values()]
        .filter((mail) => mail.rank === "direct" && mail.unread.includes(one))
        .map(({ id }) => id),
    };
    commit(files, read);
    commit([], { kind: "phase-began", round: round + 1, phase: 1 });
  }
  runOnce(p, rounds("bot"));
  return p;
}
