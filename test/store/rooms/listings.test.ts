import { existsSync, readdirSync, rmSync, statSync, utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { project, until } from "../../support/project.ts";

const ROOM = "system-agents/chatrooms/general";
const LISTINGS = "system-agents/.local/listings";
const talk = (subject) => `---\nfrom: alice\nto: all\nsubject: ${subject}\n---\n`;

/** A project with a room that is large enough for its listing to be kept. */
async function withLargeRoom() {
  const p = await project({ agents: { alice: {} } });
  for (let n = 1000; n < 1300; n++) p.write(`${ROOM}/2020-01-01_00${n}_alice.md`, talk(`Old ${n}`));
  await p.ok("bot");
  const unfolded = async () => (await p.json("status")).unfolded;
  const keep = async (...args) => {
    rmSync(p.at(LISTINGS), { recursive: true, force: true });
    await until(() => p.ok(...args).then(() => existsSync(p.at(LISTINGS))));
  };
  return { p, unfolded, keep };
}

test("a message is previewed once, whatever its name and the folder's modification time say", async () => {
  const { p, unfolded, keep } = await withLargeRoom();
  const past = new Date("2020-01-01");
  utimesSync(p.at(ROOM), past, past);
  await keep("status");
  expect(await unfolded()).toBe(0);

  p.write(`${ROOM}/2019-01-01_000000_alice.md`, talk("New"));
  utimesSync(p.at(ROOM), past, past);
  await until(async () => (await unfolded()) === 1);
  await keep("status");
  expect(await unfolded()).toBe(1);

  // Talk gets no receipt, so this fold leaves the folder as it is.
  const { ctimeMs } = statSync(p.at(ROOM));
  await p.ok("bot");
  expect([statSync(p.at(ROOM)).ctimeMs, await unfolded()]).toEqual([ctimeMs, 0]);
});

test("a fold does not go by a kept listing", async () => {
  const { p, unfolded, keep } = await withLargeRoom();
  await p.ok("send", "--type", "task-create", "--subject", "Greet");
  await keep("status");
  const kept = `${LISTINGS}/${readdirSync(p.at(LISTINGS))[0]}`;
  p.write(kept, p.read(kept).replace(/"unseen":\[.*?\]/, '"unseen":[]'));
  expect(await unfolded()).toBe(0);
  await p.ok("bot");
  expect(await p.tasks()).toMatchObject([{ title: "Greet" }]);
});

test("a room's newest messages follow what is added and how many are asked for", async () => {
  const { p, keep } = await withLargeRoom();
  const newest = async (n) => (await p.json("inbox", "--room", "general", "-n", n)).messages.map((m) => m.subject);
  await keep("inbox", "--room", "general", "-n", "2");
  expect(await newest("1")).toEqual(["Old 1299"]);
  expect(await newest("3")).toEqual(["Old 1297", "Old 1298", "Old 1299"]);
  await p.ok("send", "--subject", "New");
  expect(await newest("2")).toEqual(["Old 1299", "New"]);
});
