import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { REPORT, script } from "../support/project.ts";
import { endTurn, mcp, say, scriptedModel, write } from "../support/scripted-model.ts";
import { awaitSign, farm, sign } from "./farm.ts";

const folderOf = ({ briefing }) => /^Work in (.*)\.$/m.exec(briefing)[1];
const done = (ref, more = {}) =>
  endTurn({ summary: "ok", messages: [{ type: "task-done", ref, subject: "ok" }], ...more });

test("three workers finish a project with dependencies and gates, one turn of it by Claude Code", async () => {
  const model = await scriptedModel(
    (asked) =>
      [
        mcp("send_message", { type: "task-done", ref: "T-099", subject: "wrong" }),
        write(join(folderOf(asked), "T-003.txt"), "by claude\n"),
        done("T-003", { checkpoint: "The third part is written." }),
      ][asked.step] ?? say("done"),
  );
  onTestFinished(model.close);
  // The first two wait for each other, so they must be on different workers at once.
  const part = (other) =>
    script(
      `${sign("$ROUNDS_AGENT")}; ${awaitSign(other)}; cat T-*.txt > seen-$ROUNDS_TASK; echo $WORKER > $ROUNDS_TASK.txt; ${REPORT}`,
    );
  const f = await farm({
    workerModel: model,
    agents: {
      alice: part("bob"),
      bob: part("alice"),
      carol: {},
      rita: script('rounds send --type task-review --ref "$ROUNDS_TASK" --subject fine --set verdict=approve'),
    },
    files: { ".gitignore": "prepared\n" },
    config: {
      setup: 'echo "$WORKER" > prepared',
      checks: { test: `test -s prepared && git cat-file -e "$ROUNDS_BASE" && ${sign("checked-on-$WORKER")}` },
      gates: ["check:test"],
    },
  });
  await f.add("First part", "alice");
  await f.add("Second part", "bob", "--gate", "review:rita");
  await f.add("Third part", "carol", "--depends-on", "T-001", "--depends-on", "T-002");
  await f.add("Join them", "alice", "--depends-on", "T-003");
  const workers = await Promise.all([f.worker("one"), f.worker("two"), f.worker("three", [], { claude: true })]);
  expect(workers[0].said()).toContain("one offers command:");
  expect(workers[2].said()).toContain("three offers claude, command:");

  const said = await f.run();

  expect((await f.tasks()).map(({ status }) => status)).toEqual(["done", "done", "done", "done"]);
  expect((await f.landings()).sort()).toEqual(["T-001", "T-002", "T-003", "T-004"]);
  expect(await f.landed("T-001.txt")).not.toBe(await f.landed("T-002.txt"));
  expect(await f.landed("seen-T-004")).toContain("by claude");
  expect(f.signs().filter((name) => name.startsWith("checked-on-"))).not.toContain("checked-on-");
  expect(f.events("gate-judged").filter(({ verdict }) => verdict === "failed")).toEqual([]);

  // The replica refused at once what the bot would have refused.
  expect(model.requests[1].results.join()).toMatch(/Nothing was posted.*T-099/);
  expect(folderOf(model.requests[0])).toContain(workers[2].home);
  expect(model.requests.map(({ raw }) => raw).join()).not.toContain(f.path);
  expect(f.read("system-agents/agents/carol/checkpoint.md")).toBe("The third part is written.\n");
  const carols = f.events("turn-ended").find(({ id }) => id.includes("carol"));
  expect(carols.end).toMatchObject({ worker: "three", ended: true, spend: { tokens: 3300, turns: 1 } });
  expect(said).toContain(`turn ${carols.id} ended on three`);
  expect(said).toContain("$25");
  expect(await f.ok("log", "carol")).toContain("T-003.txt");

  expect(await f.remoteRefs()).toBe("");
  await f.ok("verify");
  await f.ok("land", "--yes");
  expect(f.read("T-003.txt")).toBe("by claude\n");
});

test("an agent goes back to the worker with its session, and starts from its checkpoint on another", async () => {
  // A checkpoint is shown only while a task that it is about is open, so each names the next.
  const next = { "T-001": "T-002", "T-002": "T-003", "T-003": "T-004" };
  const model = await scriptedModel(({ task }) =>
    done(task, { checkpoint: `I have done ${task}, and owe ${next[task] ?? "nothing"}.` }),
  );
  onTestFinished(model.close);
  const f = await farm({ workerModel: model, agents: { carol: {} } });
  const turnOn = async (title) => {
    await f.add(title, "carol");
    await f.run();
    const { raw, briefing } = model.requests.at(-1);
    return { worker: f.ends().at(-1).worker, briefings: raw.match(/# Round \d+, execute/g).length, briefing };
  };
  const zed = await f.worker("zed", [], { claude: true });
  expect(await turnOn("One")).toMatchObject({ worker: "zed", briefings: 1 });
  // It comes first by name, and is as idle.
  await f.worker("abe", [], { claude: true });
  expect(await turnOn("Two")).toMatchObject({ worker: "zed", briefings: 2 });

  zed.kill();
  expect((await zed.child).exitCode).toBe(0);
  const elsewhere = await turnOn("Three");
  expect(elsewhere).toMatchObject({ worker: "abe", briefings: 1 });
  expect(elsewhere.briefing).toContain("I have done T-002, and owe T-003.");

  await f.ok("agent", "reset", "carol", "--yes");
  expect(await turnOn("Four")).toMatchObject({ worker: "abe", briefings: 1 });
});

test("a failed check and a conflict go back to the agent on its worker", async () => {
  const edit = [
    "briefing=$(cat)",
    `case $briefing in *"Resolve the markers"*) grep -q '^<<<<<<<' list && printf 'alice\\nbob\\n' > list;;`,
    `*"needs a licence"*) echo MIT > LICENCE;;`,
    `*) ${sign("$ROUNDS_AGENT")}; ${awaitSign("alice")}; ${awaitSign("bob")}; echo $ROUNDS_AGENT > list;; esac`,
    REPORT,
  ].join("\n");
  const f = await farm({
    agents: { alice: script(edit), bob: script(edit) },
    files: { list: "nobody\n" },
    config: {
      checks: { test: 'grep -q nobody list || test -f LICENCE || { echo "needs a" licence; false; }' },
      gates: ["check:test"],
      limits: { attempts: 4 },
    },
  });
  await f.add("Sign", "alice");
  await f.add("Sign too", "bob");
  await f.worker("one", ["--concurrency", "2"]);
  await f.run();
  expect(await f.landed("list")).toBe("alice\nbob");
  expect(await f.landed("LICENCE")).toBe("MIT");
  expect(f.events("gate-judged")[0].evidence).toMatch(/needs a licence\n\(on worker one\)/);
});

test("an agent on a worker has its mail, notes, board and diff, and its attachments come back", async () => {
  const work = [
    `if [ ! -e first ]; then echo early > first; ${sign("first")}; ${awaitSign("go")}; exit; fi`,
    'cat "$ROUNDS_WORKSPACE/agents/alice/knowhow/trick.md" > knowhow',
    'cat "$ROUNDS_WORKSPACE"/chatrooms/*/attachments/*/* > attached',
    "rounds board > board; rounds inbox > inbox; rounds task show T-001 --diff > diff",
    "printf '\\377\\000' > ~/out.bin; rounds send bob --to user --subject result --attach ~/out.bin",
    `${REPORT}; rounds end-turn --summary over`,
  ];
  const f = await farm({
    agents: { alice: script(work.join("\n")), bob: script("true") },
  });
  f.write("system-agents/agents/alice/knowhow/trick.md", "a trick\n");
  await f.add("Look around", "alice");
  await f.worker("one");
  const run = f.startRun();
  await f.signed("first");
  writeFileSync(join(f.folder, "spec.txt"), "the spec");
  await f.ok("send", "--to", "alice", "--subject", "read this", "--attach", join(f.folder, "spec.txt"));
  f.sign("go");
  expect((await run.child).exitCode, run.said()).toBe(0);
  expect(await f.landed("knowhow")).toBe("a trick");
  expect(await f.landed("attached")).toBe("the spec");
  expect(await f.landed("board")).toContain("Look around");
  expect(await f.landed("inbox")).toContain("read this");
  expect(await f.landed("diff")).toContain("+early");
  const { file, attachments } = f.messages().find(({ subject }) => subject === "result");
  expect(file).toMatch(/^alice-bob\//);
  expect([...readFileSync(join(f.workspace, "chatrooms/alice-bob", attachments[0]))]).toEqual([255, 0]);
});

test("the user's commit hooks run at home, and `copy` takes the worker's own files", async () => {
  const f = await farm({
    agents: { alice: script(`if [ -e a ]; then cat .env > a; else echo TODO > a; fi; ${REPORT}`) },
    files: { ".gitignore": ".env\ntool\n", ".env": "from home" },
    config: { copy: [".env"], setup: "touch tool" },
  });
  writeFileSync(f.at(".git/hooks/pre-commit"), "#!/bin/sh\ntest -e tool && ! grep TODO a\n", { mode: 0o755 });
  await f.add("Write", "alice");
  const { clone } = await f.worker("one");
  writeFileSync(join(clone, ".env"), "from the worker");
  await f.run();
  expect(f.ends().map(({ fault }) => fault?.cause)).toEqual(["a commit hook refused the work", undefined]);
  expect(await f.landed("a")).toBe("from the worker");
  expect(existsSync(f.at("a"))).toBe(false);
});

test("a project below the top of its repository, and an agent that must keep its session", async () => {
  const f = await farm({ init: false, files: { "app/README": "app" } });
  const inApp = async (...args) => expect((await f.start(args, { cwd: f.at("app") })).all).not.toMatch(/fail/);
  await inApp("init", "--dest", "system-agents");
  const role = (more) => `---\nprovider: command\ncommand: 'echo "$WORKER" > $ROUNDS_AGENT; ${REPORT}'\n${more}---\n`;
  f.write("app/system-agents/agents/alice/role.md", role(""));
  f.write("app/system-agents/agents/bob/role.md", role("session: preserve\n"));
  await f.git("add", "-A");
  await f.git("commit", "-qm", "Team");
  for (const agent of ["alice", "bob"]) await inApp("task", "add", "Sign", "--assignee", agent);
  await f.worker("one");
  await inApp("run", "--queue", f.url);
  expect([await f.landed("app/alice"), await f.landed("app/bob")]).toEqual(["one", ""]);
});

test("a goal's subtasks and a workflow's copies of an agent work on workers", async () => {
  const work = [
    'case $(rounds task show "$ROUNDS_TASK" --json | grep -m1 \'"title"\') in',
    `*List*) ${REPORT} --set 'result={"items": ["a", "b"]}';;`,
    `*Do*) echo $ROUNDS_AGENT > $ROUNDS_TASK; ${REPORT};;`,
    `*Part*) echo part > part; ${REPORT};;`,
    `*) if [ -e part ]; then ${REPORT}; else rounds task add Part --assignee bob --set parent=$ROUNDS_TASK; fi;;`,
    "esac",
  ].join("\n");
  const agent = script(`[ $ROUNDS_PHASE = plan ] && exit\n${work}`);
  const f = await farm({ agents: { alice: agent, bob: agent } });
  f.write(
    "system-agents/bot/workflows/flow.yaml",
    `stages:
      - {id: list, title: List, role: alice}
      - {id: each, title: "Do {{item}}", role: bob, for_each: list.items}
      - {id: sum, title: Sum, role: alice}`,
  );
  await Promise.all([f.worker("one"), f.worker("two")]);
  await f.run("Go", "--workflow", "flow");
  expect((await f.tasks()).filter(({ status }) => status !== "done")).toEqual([]);
  expect(await f.git("show", "rounds/T-001:T-005", "rounds/T-001:T-006", "rounds/T-001:part")).toBe(
    "bob-t5\nbob-t6\npart",
  );
  const executed = f.events("turn-started").flatMap(({ turn }) => (turn.kind === "execute" ? turn.id : []));
  expect(f.events("turn-ended").filter(({ id, end }) => executed.includes(id) && !end.worker)).toEqual([]);
});
