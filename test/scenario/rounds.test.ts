import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { watchingRun } from "../support/pooled.ts";
import { project, REPORT, script, until } from "../support/project.ts";

test("two claims on one task leave one winner, and the loser is told", async () => {
  const p = await project({ agents: { alice: { provider: "manual" }, bob: { provider: "manual" } } });
  await p.ok("task", "add", "Greet");
  for (const [second, name] of ["alice", "bob"].entries()) {
    const text = `---\nfrom: ${name}\ntype: task-claim\nref: T-001\nsubject: Mine\n---\n`;
    p.write(`system-agents/chatrooms/general/2026-01-01_00000${second}_${name}.md`, text);
  }
  expect(await p.ok("bot")).toContain("T-001 belongs to alice");
  expect(await p.tasks()).toMatchObject([{ assignee: "alice", status: "in-progress" }]);
  expect(await p.ok("inbox", "--as", "bob", "--mentions")).toContain("was refused: T-001 belongs to alice");
  expect(p.messages().at(-1)).toMatchObject({ from: "bot", body: expect.stringMatching(/@bob .*belongs to alice/) });
});

test("an unassigned task goes to the first agent that claims it, and the next is not started for it", async () => {
  const work = `echo "$ROUNDS_AGENT $ROUNDS_PHASE" >> ../turns
    if [ "$ROUNDS_PHASE" = plan ]; then rounds send --type task-claim --ref T-001 --subject Mine; else ${REPORT}; fi`;
  const p = await project({ agents: { alice: script(work), bob: script(work) } });
  await p.ok("run", "Greet the user");
  expect(p.read("../turns")).toBe("alice plan\nalice execute\n");
  expect(await p.tasks()).toMatchObject([{ title: "Greet the user", assignee: "alice", status: "done" }]);
});

test("an idle team starts no process, and its run changes no file", async () => {
  const p = await project({ agents: { alice: script("touch started"), bob: {} } });
  p.write("../home/bin/claude", "#!/bin/sh\ntouch started\n");
  await p.exec("chmod", ["+x", `${p.home}/bin/claude`]);
  await p.ok("send", "--as", "bob", "--subject", "Good morning, all");
  await p.ok("bot");
  const journal = p.read("system-agents/bot/journal.jsonl");
  expect(await p.ok("run")).toContain("Nothing to do");
  expect(existsSync(p.at("started"))).toBe(false);
  expect(p.read("system-agents/bot/journal.jsonl")).toBe(journal);
});

test("a run with --watch waits for a manual agent's turn-end, written by hand", async () => {
  const p = await project({ agents: { alice: { provider: "manual" }, bob: script(REPORT) } });
  await p.ok("task", "add", "Design", "--assignee", "alice");
  await p.ok("task", "add", "Build", "--assignee", "bob", "--depends-on", "T-001");
  expect(await p.rounds("run")).toMatchObject({
    exitCode: 3,
    stdout: expect.stringContaining("rounds brief --as alice"),
  });

  const stop = watchingRun(p);
  await until(() => p.events("turn-started").length > 0);
  p.write(
    "system-agents/chatrooms/general/done.md",
    "---\nfrom: Alice\ntype: task-done\nref: t-1\nsubject: Done\n---\n",
  );
  p.write("system-agents/chatrooms/general/end.md", "---\nfrom: alice\ntype: turn-end\nsubject: Over\n---\n");
  await until(async () => (await p.tasks()).every(({ status }) => status === "done"));
  expect(p.events("turn-started").map(({ turn }) => turn.agent)).toEqual(["alice", "bob"]);
  await stop();
});

test("a goal joins a live run, and a second bare run is refused", async () => {
  const p = await project({ agents: { alice: script(REPORT) } });
  const stop = watchingRun(p);
  await until(async () => (await p.json("status")).run?.pid);
  const { exitCode, all } = await p.rounds("run");
  expect([exitCode, all]).toEqual([1, expect.stringMatching(/^A run is already live.*rounds stop$/)]);
  expect(await p.ok("run", "Greet", "--to", "alice")).toMatch(/joins the live run.*T-001 is done\.$/s);
  expect((await stop()).exitCode).toBe(130);
});

test("step --skip closes an agent phase, and is refused in the bot's", async () => {
  const p = await project({ agents: { alice: script("touch started") } });
  await p.ok("send", "--to", "alice", "--subject", "Hello");
  expect((await p.rounds("step", "--skip")).all).toContain("Phase 1 is the bot's");
  await p.ok("step");
  expect(await p.ok("step", "--skip")).toBe("Next: round 1, phase 3 (bot).");
  expect(existsSync(p.at("started"))).toBe(false);
});

test("bot --watch folds messages as they arrive, and leaves the phase alone", async () => {
  const p = await project({ agents: { alice: {} } });
  const watching = p.start(["bot", "--watch"]);
  for (const [n, title] of ["One", "Two"].entries()) {
    await p.ok("send", "--type", "task-create", "--subject", title);
    await until(() => p.events("task-created").length > n);
  }
  watching.kill("SIGINT");
  expect((await watching).stdout).toMatch(/\+ T-001 One.*\+ T-002 Two/s);
  expect(await p.json("status")).toMatchObject({ round: 1, phase: 1 });
});
