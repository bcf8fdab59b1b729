import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { formatTime, messageFileName } from "../../src/core/protocol/message/file-name.ts";
import type { Message } from "../../src/core/protocol/message/message.ts";
import { writeMessage } from "../../src/core/protocol/message/write-message.ts";
import { project, ROUNDS, script } from "../../test/support/project.ts";
import { type Place, runOnce } from "./timing.ts";

export const AGENTS = ["alice", "bob", "carol", "dave"];
const ROOMS = ["general", "general", "alice-bob", "carol-dave"];
const FOLD_EVERY = 5000;

/** The command line that starts the built `rounds`. */
export const rounds = (...args: string[]): string[] => [process.execPath, ROUNDS, ...args];

const agent = (n: number): string => AGENTS[n % AGENTS.length] ?? "";

export const taskMessage = (n: number): Message => ({
  type: "task-create",
  from: "user",
  to: ["all"],
  subject: `Handle case ${n} in the importer`,
  assignee: agent(n),
  body: `Rows of kind ${n} are dropped without a word. Keep them, and add a test.`,
});

export const plainMessage = (n: number): Message => ({
  type: "message",
  from: agent(n),
  to: ["all"],
  subject: `Notes on step ${n}`,
  body: "The parser is done and its tests pass. Next comes the writer, which needs the new schema.",
});

let stamp = Date.now() - 30 * 24 * 3600_000;

/** Writes `count` message files straight into the rooms, as `rounds send` would. */
export function writeMessages(place: { workspace: string }, count: number, make: (n: number) => Message): void {
  for (const room of ROOMS) mkdirSync(join(place.workspace, "chatrooms", room), { recursive: true });
  for (let n = 0; n < count; n++) {
    const message = make(n);
    const room = message.type === "message" && n % 8 < 2 ? ROOMS[2 + (n % 2)] : "general";
    const from = room === "general" ? message.from : room.split("-")[0];
    stamp += 1000;
    const name = messageFileName(stamp, from);
    writeFileSync(
      join(place.workspace, "chatrooms", room, name),
      writeMessage({ ...message, from, time: formatTime(stamp) }),
    );
  }
}

/** A scratch project (see test/support/project.ts) with four agents, and this many open tasks and folded messages. */
export async function sizedProject({ tasks = 0, messages = 0, ...options } = {}) {
  const agents = Object.fromEntries(AGENTS.map((name) => [name, script("true")]));
  const p = await project({ agents, ...options });
  fill(p, tasks, taskMessage);
  fill(p, messages - tasks, plainMessage);
  return p;
}

function fill(place: Place & { workspace: string }, count: number, make: (n: number) => Message): void {
  for (let done = 0; done < count; done += FOLD_EVERY) {
    writeMessages(place, Math.min(FOLD_EVERY, count - done), (n) => make(done + n));
    runOnce(place, rounds("bot"));
  }
}

/** One new task and nine other messages. */
export const tenNew = (place: { workspace: string }): void =>
  writeMessages(place, 10, (n) => (n === 0 ? taskMessage(n) : plainMessage(n)));
