import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { project } from "../support/project.ts";
import { endTurn, say, scriptedModel, shell } from "../support/scripted-model.ts";
import { sandboxTest, serve } from "../system/sandbox/support.ts";

const report = (ref) => endTurn({ summary: "Done", messages: [{ type: "task-done", ref, subject: "Done" }] });

/** Runs `tasks` tasks of alice's. `script` answers the requests that have a briefing. */
async function runTasks(tasks, script, { files, config, primer = say("Ready.") } = {}) {
  const model = await scriptedModel((asked) => (asked.task ? script(asked, p) : primer));
  onTestFinished(model.close);
  const p = await project({ agents: { alice: {} }, config, model, files: { "CLAUDE.md": "Use tabs.", ...files } });
  for (let n = 1; n <= tasks; n++) await p.ok("task", "add", `Part ${n}`, "--assignee", "alice");
  const output = await p.ok("run");
  expect((await p.tasks()).map(({ status }) => status)).toEqual(Array(tasks).fill("done"));
  expect(p.events("turn-started")).toHaveLength(tasks);
  return { p, requests: model.requests, output };
}

const withoutMarks = (value) => JSON.stringify(value, (key, inner) => (key === "cache_control" ? undefined : inner));

test("each task of a long list starts from the same cached prefix, and sees no other task's turn", async () => {
  const { p, requests } = await runTasks(
    4,
    ({ task, step, prompt }) => {
      if (task !== "T-003" || prompt.includes("end_turn`. Call it now")) return report(task);
      return step === 0 ? shell("echo mark-$((1 + 2))") : say("I forget to end my turn.");
    },
    // It is refused, or the turn would end before it began.
    { primer: endTurn({ summary: "Too early" }) },
  );
  const [primer, ...rest] = requests;
  const prefix = ({ body }) => withoutMarks([body.tools, body.system, body.messages[0]]);
  expect(primer.task).toBeUndefined();
  expect(prefix(primer)).toMatch(/Use tabs\..*What you may do/);
  expect(rest.map(prefix)).toEqual(rest.map(() => prefix(primer)));
  expect(rest.map(({ raw }) => raw.match(/# Round \d+, execute/g).length)).toEqual(rest.map(() => 1));
  const [first] = p.events("turn-started");
  expect(await p.ok("log", first.turn.id)).toMatch(/^[^>]*> # Round 1, execute: alice, T-001/);
  const [ended, next] = p.events("turn-ended");
  expect(ended.end.spend.tokens).toBe(2 * next.end.spend.tokens);
  // The reminder resumes this task's branch of the session.
  expect(rest.filter(({ raw }) => raw.includes("mark-3")).map(({ task }) => task)).toEqual(["T-003", "T-003"]);
});

sandboxTest("a socket that another program opens meanwhile costs no second primer, and is still hidden", async () => {
  const script = async ({ task, step }, p) => {
    const socket = join(p.home, "browser.sock");
    if (task === "T-001") await serve("", socket);
    return task === "T-002" && step === 0 ? shell(`[ -S "${socket}" ] || echo hidden-$((1 + 1))`) : report(task);
  };
  const { requests } = await runTasks(5, script, { config: { sandbox: true } });
  expect(requests.filter(({ task }) => !task)).toHaveLength(1);
  if (process.platform === "linux") expect(requests.some(({ raw }) => raw.includes("hidden-2"))).toBe(true);
});

test("a primer that is lost costs the task nothing", async () => {
  const { requests, output } = await runTasks(4, ({ task }, p) => {
    if (task === "T-001") rmSync(join(p.home, ".claude/projects"), { recursive: true });
    return report(task);
  });
  expect(output).not.toMatch(/lost|could not be resumed/);
  expect(requests.filter(({ raw }) => raw.includes("could not be resumed"))).toEqual([]);
  expect(requests.at(-1).briefing).toContain("What you may do");
});

test("no request goes to a primer where the project's hooks speak at a session's start", async () => {
  const hooks = { SessionStart: [{ hooks: [{ type: "command", command: "true" }] }] };
  const files = { ".claude/settings.json": JSON.stringify({ hooks }) };
  const { requests } = await runTasks(4, ({ task }) => report(task), { files });
  expect(requests.map(({ task }) => task)).toEqual(["T-001", "T-002", "T-003", "T-004"]);
});
