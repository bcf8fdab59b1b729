import { expect, test } from "vitest";
import { ADD_FILE, add, author, checkout, ownBranches } from "../../engine/work.ts";
import { project } from "../../support/project.ts";
import { scene } from "../../support/scene.ts";
import { signingKey } from "./signing-key.ts";

async function signing(lines = ADD_FILE) {
  const p = await project({
    git: true,
    inPlace: false,
    agents: { alice: author(lines) },
    config: { checks: { test: "true" } },
  });
  const key = await signingKey(p);
  return { p, key, signed: () => key.signedIn("HEAD") };
}

test("with the key unlocked, each task's commit is signed, and keeps its id when it lands", async () => {
  const { p, signed } = await signing();
  await p.ok("run", "Add a file", "--to", "alice", "--land");
  expect([await signed(), (await p.tasks())[0].commit]).toEqual([[true], await p.git("rev-parse", "HEAD")]);
});

test("a locked key holds up no run, and landing signs what was made meanwhile", async () => {
  const { p, key, signed } = await signing();
  key.lock();
  const before = await checkout(p);
  const { exitCode, all } = await p.rounds("run", "Add a file", "--to", "alice", "--land");
  expect([exitCode, all]).toEqual([3, expect.stringMatching(/done, verified.*could not sign.*rounds land/s)]);
  expect(await checkout(p)).toEqual(before);

  key.unlock();
  await p.git("commit", "-q", "--allow-empty", "-m", "Mine");
  await p.ok("land", "--yes");
  expect([await signed(), await ownBranches(p)]).toEqual([[true, true, true], ""]);
  await p.git("reflog", "expire", "--expire=now", "--all");
  await p.git("gc", "-q", "--prune=now");
  expect((await p.json("report", "T-001")).where).toEqual({ kind: "landed" });
  expect(await p.ok("task", "show", "T-001", "--diff")).toContain("+alice");
  expect(await p.ok("undo", "T-001")).toContain("T-001.txt");
});

test("an open task goes on from the signed commits, without a conflict", async () => {
  const { p, key, signed } = await signing('echo "$ROUNDS_TASK" > shared.txt');
  key.lock();
  await add(p, "First", "alice");
  await add(p, "Second", "alice", "--depends-on", "T-001", "--gate", "approval");
  await p.rounds("run");
  key.unlock();
  await p.ok("land", "--yes");
  await p.ok("approve", "T-002");
  await p.ok("run");
  await p.ok("land", "--yes");
  expect([await signed(), p.read("shared.txt")]).toEqual([[true, true], "T-002\n"]);
  expect(p.events("turn-started")).toHaveLength(2);
});

const unsigned = scene(async () => {
  const { p, key } = await signing();
  key.lock();
  await p.ok("run", "Add a file", "--to", "alice");
  key.unlock();
  return { ...p, key };
});

test.each([[[]], [["--squash"]]])("work that is left on a branch %j is signed", async (flags) => {
  const { key, ...p } = await unsigned();
  await p.ok("land", "--yes", "--branch", "feature", ...flags);
  expect(await key.signedIn("feature")).toEqual([true]);
});
