import { expect, test } from "vitest";
import { project, script } from "../../support/project.ts";
import { ADD_FILE, add, author, briefings, checkout, FIRST_TIME, noted, statuses, verdicts } from "../work.ts";

const NO_BUG = { checks: { test: "! grep BUG code.txt" }, gates: ["check:test"] };
const files = { "code.txt": "fine\n" };

test.each([true, false])(
  "a report with a failing check is not done, and the author is shown why (git: %s)",
  async (git) => {
    const alice = author(`if ${FIRST_TIME}; then echo "BUG 17" > code.txt; else echo mended > code.txt; fi`);
    const p = await project({ git, files, config: NO_BUG, agents: { alice, bob: author(ADD_FILE) } });
    await add(p, "Write it", "alice");
    await add(p, "Use it", "bob", "--depends-on", "T-001");
    await p.ok("run", "--rounds", "1");
    expect(await p.tasks()).toMatchObject([{ status: "in-progress", attempts: 1 }, { status: "pending" }]);
    expect(noted(p, "briefings-bob")).toBe("");
    await p.ok("run");
    expect(briefings(p, "alice")[1]).toMatch(/attempt 2 of 3.*check:test failed.*BUG 17/s);
    expect(await statuses(p)).toEqual(["done", "done"]);
  },
);

test("at the attempt limit a task goes to the lead, its dependents say why they wait, and the user can waive the gate", async () => {
  const agents = { lead: author(""), alice: author("echo BUG >> code.txt", { reports_to: "lead" }) };
  const p = await project({ git: true, files, config: { ...NO_BUG, limits: { attempts: 2 } }, agents });
  await add(p, "Write it", "alice");
  await add(p, "Use it", "lead", "--depends-on", "T-001");
  const { exitCode, stdout } = await p.rounds("run");
  expect([exitCode, stdout]).toEqual([3, expect.stringMatching(/T-001.*blocked.*gave up after 2 attempts/)]);
  expect(briefings(p, "lead")[0]).toContain("T-001 is blocked");
  expect(await p.ok("task", "show", "T-002")).toContain("depends on T-001, which is blocked");
  await p.ok("task", "update", "T-001", "--waive", "check:test", "--status", "done");
  await p.ok("run");
  expect(await statuses(p)).toEqual(["done", "done"]);
});

test.each([[], ["--isolate"]])(
  "a check that failed before the task costs no turn, and flags the task %s",
  async (...flags) => {
    const p = await project({
      git: true,
      files: { "code.txt": "BUG" },
      config: NO_BUG,
      agents: { alice: author(ADD_FILE) },
    });
    await add(p, "Something else", "alice");
    expect(await p.ok("run", ...flags)).toContain("check:test still fails as before");
    const [task] = await p.tasks();
    expect([task.status, task.proof, task.attempts]).toEqual(["done", "flagged", undefined]);
  },
);

test("a check that passes on its second run is flaky, and a pass is not run again on the same commit", async () => {
  const flaky = 'echo run >> "$HOME/runs"; [ ! -e T-001.txt ] || ! mkdir "$HOME/failed-once"';
  const alice = author(`[ $ROUNDS_TASK = T-002 ] || ${ADD_FILE}`);
  const p = await project({ git: true, config: { checks: { test: flaky } }, agents: { alice } });
  await add(p, "Change", "alice", "--gate", "check:test");
  await add(p, "Only look", "alice", "--gate", "check:test");
  await p.ok("run", "--isolate");
  expect(verdicts(p)).toEqual(["T-001 check:test flaky", "T-002 check:test cached"]);
  expect([noted(p, "runs"), (await p.tasks())[0].attempts]).toEqual(["run\nrun\nrun\n", undefined]);
});

test.each([[], ["--isolate"]])(
  "ROUNDS_BASE is the commit to measure the task's change against %s",
  async (...flags) => {
    const changed = `git cat-file commit $ROUNDS_BASE >/dev/null && git diff --name-only $ROUNDS_BASE -- ':!system-agents' > "$HOME/changed"`;
    const config = { checks: { test: changed }, gates: ["check:test"] };
    const p = await project({
      git: true,
      files: { ...files, mine: "1" },
      config,
      agents: { alice: author("echo new > code.txt") },
    });
    p.write("mine", "2");
    await add(p, "Change", "alice");
    await p.ok("run", "--leave-changes", ...flags);
    expect(noted(p, "changed")).toBe("code.txt\n");
  },
);

test("a check that tests only what changed cannot pass a task on the strength of another's pass", async () => {
  const config = {
    checks: { test: "! git diff $ROUNDS_BASE -- code.txt | grep BUG" },
    gates: ["check:test"],
    limits: { attempts: 2 },
  };
  const agents = { alice: author("echo BUG > code.txt"), bob: author(ADD_FILE) };
  const p = await project({ git: true, files, config, agents });
  await add(p, "Break it", "alice");
  await add(p, "Something else", "bob");
  await p.rounds("run");
  expect(verdicts(p)).toEqual(["T-001 check:test failed", "T-002 check:test passed", "T-001 check:test failed"]);
  expect(await statuses(p)).toEqual(["blocked", "done"]);
});

test("checks run one at a time, though turns do not", async () => {
  const port = 'mkdir "$HOME/port" || echo clash > "$HOME/clash"; sleep 0.2; rmdir "$HOME/port"';
  const agents = { a: author(ADD_FILE), b: author(ADD_FILE), c: author(ADD_FILE) };
  const p = await project({ git: true, config: { checks: { test: port }, gates: ["check:test"] }, agents });
  for (const name of Object.keys(agents)) await add(p, "Add", name);
  await p.ok("run", "--parallel", "3");
  expect([noted(p, "clash"), verdicts(p).length]).toEqual(["", 3]);
});

test.each([[], ["--isolate"]])(
  "check, review and approval are passed in order, and anew after a failure %s",
  async (...flags) => {
    const bob = script(`cat >> "$HOME/briefings-bob"; [ -n "$ROUNDS_TASK" ] || exit 0
    grep -q second code.txt && verdict=approve || verdict=changes
    rounds send --type task-review --ref $ROUNDS_TASK --subject Review --body "Name it better" --set verdict=$verdict`);
    const alice = author(`if ${FIRST_TIME}; then echo first; else echo second; fi > code.txt`);
    const p = await project({ git: true, files, config: NO_BUG, agents: { alice, bob } });
    await add(p, "Write it", "alice", "--acceptance", "Reads well", "--gate", "review:bob", "--gate", "approval");
    expect((await p.rounds("run", ...flags)).exitCode).toBe(3);
    expect(briefings(p, "bob")[0]).toMatch(/Reads well.*! grep BUG.*-fine.*\+first/s);
    expect(briefings(p, "alice")[1]).toMatch(/bob asked for changes.*Name it better/s);
    expect(await statuses(p)).toEqual(["in-review"]);
    await p.ok("approve", "T-001");
    await p.ok("run");
    expect(await statuses(p)).toEqual(["done"]);
    expect(verdicts(p).slice(0, 5)).toEqual(
      ["check:test passed", "review:bob failed", "check:test passed", "review:bob passed", "approval passed"].map(
        (verdict) => `T-001 ${verdict}`,
      ),
    );
  },
);

test("in place, each task's diff is its own, and the user's index and branch are untouched", async () => {
  const p = await project({ git: true, files, agents: { alice: author(ADD_FILE) } });
  p.write("code.txt", "staged\n");
  await p.git("add", "code.txt");
  const [head, , , staged] = await checkout(p);
  await add(p, "One", "alice");
  await add(p, "Two", "alice");
  expect(await p.ok("run")).toContain("Nothing was committed");
  expect((await p.ok("task", "show", "T-002", "--diff")).match(/^\+\+\+ .*/gm)).toEqual(["+++ b/T-002.txt"]);
  expect(await checkout(p)).toEqual([head, "## main\nM  code.txt\n?? T-001.txt\n?? T-002.txt", "", staged]);
  await p.git("gc", "--prune=now", "-q");
  expect(await p.ok("task", "show", "T-001", "--diff")).toContain("+alice");
});

test("a result is held to the task's schema, and reaches the task that builds on it", async () => {
  const report = (result) => `rounds send --type task-done --ref T-001 --subject done --set 'result=${result}'`;
  const alice = script(`${report('{"count":"many"}')} 2> "$HOME/refusal"; ${report('{"count":3}')}`);
  const p = await project({ agents: { alice, bob: author("") } });
  await add(p, "Count", "alice", "--set", 'result_schema={"properties":{"count":{"type":"integer"}}}');
  await add(p, "Use it", "bob", "--depends-on", "T-001");
  await p.ok("run");
  expect(noted(p, "refusal")).toContain("result/count must be integer");
  expect(briefings(p, "bob")[0]).toContain('{"count":3}');
});

test("in place, a check that passed while the task's files were away is run again", async () => {
  const whileStashed = 'mv new.txt "$HOME"; ! grep -s BUG new.txt; passed=$?; mv "$HOME/new.txt" .; exit $passed';
  const test = `if [ -e new.txt ] && mkdir "$HOME/stashed"; then ${whileStashed}; fi; ! grep -s BUG new.txt`;
  const config = { checks: { test }, limits: { attempts: 1 } };
  const p = await project({ git: true, files, config, agents: { alice: author("echo BUG > new.txt") } });
  await add(p, "Write it", "alice");
  await p.rounds("run");
  expect(await statuses(p)).toEqual(["blocked"]);
});
