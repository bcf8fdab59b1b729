import { rmSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { watchRooms } from "../../../src/store/rooms/watch-rooms.ts";
import { openWorkspace } from "../../../src/store/workspace.ts";
import { project, until } from "../../support/project.ts";

test("it hears of messages in old rooms, new rooms and rooms that were made again", async () => {
  const p = await project();
  const heard = new Set();
  let calls = 0;
  const isOld = (room, name) => !heard.add(`${room}/${name}`);
  const watch = watchRooms(openWorkspace(p.workspace), isOld, () => calls++);
  onTestFinished(watch.close);
  expect(calls).toBe(1);
  // A file that comes along with its room is covered by the call for the room, so it is written until it is heard.
  const hears = (file) =>
    until(() => {
      p.write(`system-agents/chatrooms/${file}`, "Hello");
      return heard.has(file);
    });

  await hears("general/a.md");
  await hears("alice-bob/b.md");
  rmSync(p.at("system-agents/chatrooms/alice-bob"), { recursive: true });
  await hears("alice-bob/c.md");
  expect(calls).toBeGreaterThan(3);
});
