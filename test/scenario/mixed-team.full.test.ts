import { expect, onTestFinished, test } from "vitest";
import { project } from "../support/project.ts";
import { edit, endTurn, read, scriptedModel, shell, steps, write } from "../support/scripted-model.ts";

const CLIS = ["claude", "codex", "gemini", "copilot"];
const CHECK = "node check.cjs";
const CHECK_FILE = `const { existsSync } = require("fs");
if (existsSync("add.cjs") && require("./add.cjs")(2, 3) !== 5) throw new Error("2 + 3 must be 5");
if (existsSync("double.cjs") && require("./double.cjs")(4) !== 8) throw new Error("twice 4 must be 8");
`;

const ending = (...messages) => endTurn({ summary: "done", messages });
const done = (ref) => ({ type: "task-done", ref, subject: "done" });

/** The lead splits the goal three ways and reviews one part. The first part fails its check once. */
function teamScript(lead, [adder, doubler, writer]) {
  const part = (key, assignee, more) => ({
    type: "task-create",
    subject: key,
    key,
    assignee,
    parent: "T-001",
    ...more,
  });
  const turns = {
    [`${lead} T-001`]: [
      () => [
        ending(
          part("add", adder),
          part("double", doubler, { depends_on: ["add"], gates: [`review:${lead}`] }),
          part("readme", writer, { depends_on: ["double"] }),
        ),
      ],
      () => [ending(done("T-001"))],
    ],
    [`${adder} T-002`]: [
      (at) => [write(at("add.cjs"), "module.exports = (a, b) => a - b;\n"), ending(done("T-002"))],
      (at) => [
        read(at("add.cjs")),
        edit(at("add.cjs"), "module.exports = (a, b) => a - b;", "module.exports = (a, b) => a + b;"),
        shell(CHECK),
        ending(done("T-002"), { type: "message", to: doubler, subject: "add.cjs exports one function" }),
      ],
    ],
    [`${doubler} T-003`]: [
      (at) => [write(at("double.cjs"), 'module.exports = (n) => require("./add.cjs")(n, n);\n'), ending(done("T-003"))],
    ],
    [`${lead} T-003`]: [
      (at) => [
        write(at("by-the-reviewer"), "x"),
        ending({ type: "task-review", ref: "T-003", subject: "fine", verdict: "approve" }),
      ],
    ],
    [`${writer} T-004`]: [(at) => [write(at("README.md"), "Adds and doubles.\n"), ending(done("T-004"))]],
  };
  const begun = new Map();
  return (asked, project) => {
    const { heading, agent, task, briefing } = asked;
    if (!begun.has(heading)) begun.set(heading, turns[`${agent} ${task}`]?.shift() ?? (() => [ending()]));
    const folder = /^Work in (.+)\.$/m.exec(briefing)?.[1] ?? project;
    return steps(...begun.get(heading)((file) => `${folder}/${file}`))(asked);
  };
}

test.each([
  { lead: "claude", flags: [] },
  { lead: "codex", flags: ["--parallel", "2"] },
  { lead: "gemini", flags: ["--isolate"] },
  { lead: "copilot", flags: [] },
])("a team of all four CLIs finishes a project, led by $lead $flags", { timeout: 300_000 }, async ({ lead, flags }) => {
  const others = CLIS.filter((name) => name !== lead);
  const script = teamScript(lead, others);
  const model = await scriptedModel((asked) => script(asked, p.path));
  onTestFinished(model.close);
  const p = await project({
    agents: Object.fromEntries(
      CLIS.map((name) => [name, { provider: name, ...(name !== lead && { reports_to: lead }) }]),
    ),
    config: { checks: { test: CHECK }, gates: ["check:test"] },
    files: { "check.cjs": CHECK_FILE },
    model,
    clis: CLIS,
    git: true,
  });

  await p.ok("run", "Build a calculator", ...flags);
  if (flags.length > 0) await p.ok("land", "T-001", "--yes");

  expect(await p.tasks()).toMatchObject([lead, ...others].map((assignee) => ({ assignee, status: "done" })));
  expect((await p.exec("node", ["-p", 'require("./double.cjs")(21)'])).stdout).toBe("42");
  expect(p.read("README.md")).toBe("Adds and doubles.\n");
  expect(await p.git("ls-files", "--cached", "--others")).not.toContain("by-the-reviewer");

  const turns = model.requests.filter(({ step }) => step === 0);
  expect(new Set(turns.map(({ agent, provider }) => `${agent} ${provider}`))).toEqual(
    new Set(CLIS.map((name) => `${name} ${name}`)),
  );
  expect(turns.filter(({ task }) => task === "T-002")[1].briefing).toContain("2 + 3 must be 5");
  const mail = turns.filter(({ agent }) => agent === others[1]).map(({ briefing }) => briefing);
  expect(mail.join()).toContain("add.cjs exports one function");
});
