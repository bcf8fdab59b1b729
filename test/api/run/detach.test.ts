import { existsSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { project, REPORT, script, until } from "../../support/project.ts";
import { httpError, scriptedModel } from "../../support/scripted-model.ts";

const ASK_ONCE = `if [ -e asked ]; then ${REPORT}; else touch asked; rounds send --type request --ref "$ROUNDS_TASK" --subject 'Which colour?'; fi`;

async function withTask(options) {
  const p = await project(options);
  onTestFinished(() => p.rounds("stop"));
  await p.ok("task", "add", "Paint", "--assignee", "alice");
  return p;
}

const isLive = async (p) => !!(await p.json("status")).run?.pid;

test("a detached run outlives its starter's process group, waits for the answer and then ends", async () => {
  const p = await withTask({ agents: { alice: script(ASK_ONCE) } });
  const { stdout } = await p.exec("sh", ["-c", "rounds run --detach; kill -HUP 0"], { detached: true });
  expect(stdout).toMatch(/Limits: .*goes on in the background \(process \d+\)/s);

  await until(() => p.read(p.local("detached.log")).includes("Waiting for you"));
  expect(await isLive(p)).toBe(true);
  expect((await p.rounds("run", "--detach")).stderr).toContain("already live");
  await p.ok("answer", "R-001", "Blue");
  await until(async () => !(await isLive(p)));
  expect(await p.tasks()).toMatchObject([{ status: "done" }]);
});

test("with nothing to do, it says so and leaves no process", async () => {
  const p = await project();
  expect(await p.ok("run", "--detach")).toContain("Nothing to do");
  expect(await isLive(p)).toBe(false);
});

test.each([
  ["no login", { loggedIn: false }, "not logged in"],
  ["a refused key", {}, "ANTHROPIC_API_KEY"],
])("%s is reported to the starter", async (_, options, words) => {
  const model = await scriptedModel(() => httpError(401));
  onTestFinished(model.close);
  const p = await withTask({ agents: { alice: {} }, model, ...options });
  expect(await p.rounds("run", "--detach")).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(words) });
  expect(await isLive(p)).toBe(false);
});

test("what would stop a later turn stops it before the first", async () => {
  const p = await withTask({ agents: { alice: script("touch ran"), bob: { provider: "codex" } } });
  expect((await p.rounds("run", "--detach")).stderr).toContain("bob cannot take a turn");
  expect(existsSync(p.at("ran"))).toBe(false);
});

test.runIf(process.platform === "linux").each([
  ["yes", "y\r", 0, "done"],
  ["Ctrl-C", "\x03", 130, "pending"],
])("its question reaches the starter's terminal, and %s settles it", async (_, keys, exitCode, status) => {
  const p = await withTask({ agents: { alice: script(REPORT) }, git: true });
  p.write("draft.txt", "not committed");
  const starter = p.exec("script", ["-qec", "exec rounds run --detach --isolate", "/dev/null"], { stdin: "pipe" });
  starter.stdout.on("data", (text) => text.includes("[y/N]") && starter.stdin.write(keys));
  expect((await starter).exitCode).toBe(exitCode);
  await until(async () => !(await isLive(p)));
  expect(await p.tasks()).toMatchObject([{ status }]);
});
