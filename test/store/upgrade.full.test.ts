// Workspaces that the release with journal format 1 really wrote, opened by this one. That release is built from git.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { ADD_FILE, author, FIRST_TIME, pauseAt, paused, statuses } from "../engine/work.ts";
import { project, ROUNDS } from "../support/project.ts";

const RELEASE = "9e9a201";
const ROOT = join(import.meta.dirname, "../..");
const hasHistory = spawnSync("git", ["cat-file", "-e", `${RELEASE}^{commit}`], { cwd: ROOT }).status === 0;

describe.runIf(hasHistory)("a workspace of format 1", () => {
  let release: string;
  beforeAll(() => {
    release = mkdtempSync(join(tmpdir(), "rounds-release-"));
    execFileSync("sh", ["-c", `git archive ${RELEASE} | tar -x -C "$0"`, release], { cwd: ROOT });
    symlinkSync(join(ROOT, "node_modules"), join(release, "node_modules"));
    execFileSync(process.execPath, ["scripts/build.js"], { cwd: release });
  });
  afterAll(() => rmSync(release, { recursive: true, force: true }));

  /** A project whose `rounds` is that release, until `upgrade` is called. */
  async function oldProject(agents, config) {
    const p = await project({ git: true, init: false, inPlace: false, files: { "README.md": "Hello\n" } });
    const install = (command) => {
      rmSync(join(p.home, "bin", "rounds"));
      symlinkSync(command, join(p.home, "bin", "rounds"));
    };
    const old = (...args) => p.exec(process.execPath, [join(release, "dist/rounds.cjs"), ...args]);
    install(join(release, "dist/rounds.cjs"));
    await old("init");
    for (const [name, role] of Object.entries(agents)) p.agent(name, role);
    p.config(config);
    await p.git("add", "-A");
    await p.git("commit", "-qm", "Add the workspace");
    return Object.assign(p, { old, upgrade: () => install(ROUNDS) });
  }

  test.each([true, false])(
    "that was killed in a turn goes on with that turn's edits (isolate: %s)",
    async (isolate) => {
      const alice = author(`if ${FIRST_TIME}; then echo half > half.txt; ${pauseAt("turn")}; fi; ${ADD_FILE}`);
      const p = await oldProject({ alice }, { isolate, checks: { test: "test -e README.md" }, gates: ["check:test"] });
      await p.old("task", "add", "Greet", "--assignee", "alice");
      const run = p.old("run");
      await paused(p, "turn");
      run.kill("SIGKILL");
      await run;

      p.upgrade();
      await p.ok("run");
      if (isolate) await p.ok("land", "--yes");
      expect([await statuses(p), p.read("half.txt"), p.read("T-001.txt")]).toEqual([["done"], "half\n", "alice\n"]);
      await p.ok("verify");
    },
  );

  test("has a task undone on the branch where it landed", async () => {
    const p = await oldProject({ alice: author(ADD_FILE) }, { isolate: true });
    for (const title of ["One", "Two"]) await p.old("task", "add", title, "--assignee", "alice");
    await p.old("run");

    p.upgrade();
    await p.ok("undo", "T-001", "--yes");
    expect(await p.git("diff", "--name-only", "main", "rounds/work")).toBe("T-002.txt");
  });

  test("keeps its board, its unlanded work, its blocks and its approvals", async () => {
    const agents = { alice: author(ADD_FILE), bob: author("touch bad") };
    const config = { isolate: true, checks: { test: "! test -e bad" }, gates: ["check:test"], limits: { attempts: 1 } };
    const p = await oldProject(agents, config);
    await p.old("task", "add", "Lands", "--assignee", "alice");
    await p.old("task", "add", "Waits", "--assignee", "alice", "--gate", "approval");
    await p.old("task", "add", "Fails", "--assignee", "bob");
    await p.old("run");
    const { tasks } = JSON.parse((await p.old("board", "--json")).stdout);
    const journal = p.read("system-agents/bot/journal.jsonl");

    p.upgrade();
    expect([await statuses(p), await p.tasks()]).toEqual([["done", "in-review", "blocked"], tasks]);
    expect(await p.ok("status")).toContain("rounds task update T-003 --waive check:test");
    await p.ok("verify");
    expect(await p.ok("task", "show", "T-001", "--diff")).toContain("+alice");
    expect(await p.ok("report", "T-001", "--diff")).toContain("+alice");
    await p.ok("approve", "T-002");
    await p.ok("cancel", "T-003");
    await p.ok("run");
    await p.ok("land", "--yes");
    expect(["T-001.txt", "T-002.txt", "bad"].map((file) => existsSync(p.at(file)))).toEqual([true, true, false]);
    expect(p.read("system-agents/bot/journal.jsonl").startsWith(journal)).toBe(true);
    await p.ok("undo", "T-001", "--yes");
    expect(existsSync(p.at("T-001.txt"))).toBe(false);
  });
});
