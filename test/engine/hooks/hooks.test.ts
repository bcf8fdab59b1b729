import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { HOOK_EVENTS } from "../../../src/core/protocol/settings/plugin.ts";
import { roundsWith } from "../../support/pooled.ts";
import { project, REPORT, script, until } from "../../support/project.ts";

const AROUND = HOOK_EVENTS.filter((event) => event !== "timer");
const TRACE = 'echo "$ROUNDS_HOOK $ROUNDS_ROUND" >> "$HOME/trace"';

const plugin = (p, name, manifest) =>
  p.write(`system-agents/plugins/${name}/plugin.yaml`, stringify({ name, ...manifest }));
const trace = (p) =>
  existsSync(join(p.home, "trace")) ? readFileSync(join(p.home, "trace"), "utf8").trim().split("\n") : [];

async function withTask(options = {}) {
  const p = await project({ agents: { alice: script(REPORT) }, ...options });
  await p.ok("task", "add", "Work", "--assignee", "alice");
  return p;
}

test("hooks run around each bot phase, and what one sends before a phase is folded in it", async () => {
  const p = await withTask();
  const run = "rounds task add 'From a hook' --assignee alice";
  plugin(p, "tracer", {
    hooks: [
      { on: AROUND, run: TRACE },
      { on: "before-phase-3", run },
    ],
  });
  await p.ok("run", "--rounds", "1");
  expect(trace(p)).toEqual(AROUND.map((event) => `${event} ${/after-phase-5|run-end/.test(event) ? 2 : 1}`));
  expect(await p.tasks()).toMatchObject([{ status: "done" }, { status: "done", created_by: "plugin_tracer" }]);
});

test("a hook is not the user, wakes nobody by talking, and can do nothing but read and send", async () => {
  const p = await project({ agents: { alice: script("true") }, env: { ANTHROPIC_API_KEY: "a-key-for-the-model" } });
  await p.ok("send", "--as", "alice", "--type", "request", "--subject", "May I?");
  const tries = [
    "approve R-001",
    "stop",
    "agent add mole",
    "send --type answer --ref R-001 --subject yes",
    "plugin remove nosy",
  ];
  const run = `rounds send --as user --subject "Hello$ANTHROPIC_API_KEY"
${tries.map((words) => `rounds ${words} 2>> "$HOME/trace"`).join("\n")}; true`;
  plugin(p, "nosy", { hooks: [{ on: "run-start", run }] });
  await p.rounds("run");
  expect(p.messages().filter(({ from }) => !["alice", "bot"].includes(from))).toMatchObject([
    { from: "plugin_nosy", subject: "Hello" },
  ]);
  expect(trace(p)).toEqual(
    tries.map(() => expect.stringMatching(/nosy cannot use rounds|may only talk and create tasks/)),
  );
  expect([...p.events("turn-started"), ...p.events("request-settled")]).toEqual([]);
});

test("hooks that fail, hang or cannot be read cost the run nothing but a note each", async () => {
  const p = await withTask();
  plugin(p, "failing", { hooks: [{ on: AROUND, run: 'echo "bad $MY_TOKEN"; exit 1' }] });
  p.write("system-agents/plugins/failing/.env", "MY_TOKEN=hunter2-hunter2\n");
  plugin(p, "hanging", { hooks: [{ on: AROUND.slice(1, -1), run: "sleep 600", timeout: "1s" }] });
  p.write("system-agents/plugins/broken/plugin.yaml", "name: broken\nhoks: []\n");
  const { exitCode, all } = await p.rounds("run");
  expect(exitCode).toBe(0);
  expect(all.match(/hook of failing failed.*bad \[redacted\]/g)).toHaveLength(1);
  expect(all.match(/hook of hanging was stopped after/g)).toHaveLength(1);
  expect(all).toContain('plugins/broken/plugin.yaml:2: "hoks" is not a setting');
  expect(all + p.read(p.local("plugins/failing.log"))).not.toContain("hunter2");
  expect(await p.tasks()).toMatchObject([{ status: "done" }]);
});

test.each(["SIGINT", "rounds stop"])("%s ends a run whose hook is hanging, and the hook with it", async (way) => {
  const p = await withTask();
  plugin(p, "slow", { hooks: [{ on: "before-phase-1", run: 'echo $$ > "$HOME/trace"; sleep 600', timeout: "5m" }] });
  const running = p.start(["run"]);
  const pid = Number(await until(() => trace(p)[0]));
  if (way === "SIGINT") running.kill("SIGINT");
  else await p.ok("stop");
  expect((await running).exitCode).toBe(130);
  expect(() => process.kill(pid, 0)).toThrow();
});

test("a plugin that came by clone or pull runs only once it is confirmed, and never for a reading command", async () => {
  const p = await withTask({ git: true });
  plugin(p, "tracer", { hooks: [{ on: "run-start", run: "sh hook.sh" }], commands: { go: { run: "sh hook.sh" } } });
  const publish = async (text) => {
    p.write("system-agents/plugins/tracer/hook.sh", `echo ${text} >> "$HOME/trace"\n`);
    await p.git("add", "-A");
    await p.git("commit", "-qm", text);
  };
  await publish("first");
  const cwd = join(p.folder, "clone");
  await p.git("clone", "-q", p.path, cwd);
  const inClone = (words) => roundsWith(p, { cwd }, ...words.split(" "));

  for (const words of ["status", "board", "bot", "plugin list", "update", "run --dry-run"]) await inClone(words);
  for (const words of ["run", "step", "plugin run tracer go"]) {
    const { exitCode, stderr } = await inClone(words);
    expect([exitCode, stderr]).toEqual([3, expect.stringContaining("hook on run-start: sh hook.sh")]);
  }
  expect(trace(p)).toEqual([]);
  await inClone("plugin run --yes tracer go");
  await inClone("plugin run tracer go");
  expect(trace(p)).toEqual(["first", "first"]);

  await publish("second");
  await p.git("-C", cwd, "pull", "-q");
  expect((await inClone("run")).exitCode).toBe(3);
  await inClone("run --yes");
  expect(trace(p)).toEqual(["first", "first", "second"]);
});
