import { existsSync, readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { refuseOwnTerms } from "../../../src/api/run/join.ts";
import { applyStart } from "../../../src/api/start/apply-start.ts";
import { newWorkspaceAt, planStart } from "../../../src/api/start/plan-start.ts";
import { project, REPORT, script } from "../../support/project.ts";
import { useEnv } from "../../support/use-env.ts";

const GOAL = { text: "Add a greeting" };
const NODE = {
  "package.json": JSON.stringify({ scripts: { test: "touch ran" }, dependencies: { left: "1" } }),
  "package-lock.json": "{}",
  ".gitignore": ".env\n",
  ".env": "A=1",
  "src/a.js": "",
};

async function planned(options, { request = {}, goal = GOAL, from = "" } = {}) {
  const p = await project({ init: false, inPlace: false, ...options });
  useEnv(p.env);
  return { p, plan: await planStart(await newWorkspaceAt(p.at(from)), request, goal) };
}

const configOf = (p) => parse(p.read("system-agents/bot/config.yaml"));
const agentsOf = (p) => readdirSync(p.at("system-agents/agents")).filter((name) => /^[a-z]/.test(name));

test("a first run shows all that it would do, from any folder of the project, and a yes does just that", async () => {
  const { p, plan } = await planned({ git: true, files: NODE }, { from: "src" });
  const proposed = { checks: { test: "npm test" }, setup: "npm ci", copy: [".env"] };
  expect(plan).toMatchObject({
    ...{ root: p.workspace, newWorkspace: true, gitStep: undefined, proposed, changes: [] },
    ...{ team: { kind: "new", provider: "claude" }, place: { kind: "branch", from: "main" } },
  });
  expect(await p.git("status", "--short")).toBe("");

  await applyStart(plan, "default");
  expect(configOf(p)).toEqual({ ...proposed, goal_gates: ["review:reviewer"] });
  expect([agentsOf(p), existsSync(p.at("ran"))]).toEqual([["engineer", "reviewer"], false]);
  // A goal with its review adds about ten messages.
  expect((await p.git("status", "--short", "-uall")).split("\n").length).toBeLessThanOrEqual(18);
  expect((await p.json("run", GOAL.text, "--dry-run")).turns).toMatchObject([{ agent: "engineer", kind: "execute" }]);
});

test("the one yes of a first run also brings in a workflow's agents", async () => {
  const p = await project({ init: false, inPlace: false, git: true, files: { "a.txt": "" } });
  const { all } = await p.rounds("run", "Fix it", "--workflow", "bugfix", "--yes");
  expect(all).toContain("`claude` was not found");
  expect([(await p.json("status")).needs, (await p.tasks())[0].workflow]).toEqual([[], "bugfix"]);
});

test("after a first run, init and update do not say that the user deleted the recruiter", async () => {
  const { p, plan } = await planned({ git: true, files: NODE });
  await applyStart(plan, "default");
  expect((await p.ok("init", "--private")) + (await p.ok("update"))).not.toContain("recruiter");
  expect([agentsOf(p), await p.git("status", "--short")]).toEqual([["engineer", "reviewer"], ""]);
});

test("the recruiter is the other choice", async () => {
  const { p, plan } = await planned({ git: true, files: NODE });
  await applyStart(plan, "recruiter");
  expect([agentsOf(p), configOf(p).goal_gates]).toEqual([["recruiter"], undefined]);
});

test.each([
  ["an empty folder", {}, false, "init", "branch"],
  ["an empty repository", {}, true, "first-commit", "branch"],
  ["a folder with files and no git", { "a.txt": "" }, false, undefined, "in-place"],
  ["a repository with files and no commit", { "a.txt": "" }, true, undefined, "in-place"],
])("%s", async (_, files, git, gitStep, place) => {
  const p = await project({ init: false, files });
  useEnv(p.env);
  if (git) await p.git("init", "-q");
  const plan = await planStart(await newWorkspaceAt(p.path), {}, GOAL);
  expect([plan.gitStep, plan.place.kind]).toEqual([gitStep, place]);
  await applyStart(plan, "default");
  expect((await p.exec("git", ["ls-tree", "HEAD"])).exitCode === 0).toBe(!!gitStep);
});

test("the team runs on the agent CLI that is installed", async () => {
  const p = await project({ init: false });
  p.write("../only/codex", "");
  useEnv({ ...p.env, PATH: `${p.folder}/only:/usr/bin:/bin` });
  await applyStart(await planStart(await newWorkspaceAt(p.path), {}, GOAL), "default");
  expect(p.read("system-agents/agents/reviewer/role.md")).toContain("provider: codex");
});

test.each([
  [{ goal: { text: "T-001" } }, "Start with a goal"],
  [{ goal: { ...GOAL, to: "bob" } }, 'no agent "bob"'],
  [{ goal: { ...GOAL, workflow: { name: "bugfx" } } }, 'Did you mean "bugfix"'],
  [{ from: "../home" }, "is not a project"],
])("%j is refused before anything is made", async (asked, message) => {
  await expect(planned({}, asked)).rejects.toThrow(message);
});

test("a script without --yes is shown the screen, and nothing is made", async () => {
  const p = await project({ init: false, git: true, files: NODE });
  p.write("draft.txt", "");
  const { exitCode, all } = await p.rounds("run", GOAL.text);
  expect(all).toMatch(/engineer.*Left behind: draft\.txt.*npm ci.*\.env.*test: npm test.*Sandbox.*Limits.*--yes/s);
  expect([exitCode, await p.git("status", "--short")]).toEqual([3, "?? draft.txt"]);
});

test("the screen says how a plan is read, and that an uncommitted one is read though it is left behind", async () => {
  const p = await project({ init: false, git: true, files: NODE });
  p.write("plan.md", "- [ ] One\n- [x] Two\n- [ ] Three\n");
  const { all } = await p.rounds("run", "--file", "plan.md");
  expect(all).toMatch(/Plan +plan\.md has 2 open items/);
  expect(all).toMatch(/Left behind: plan\.md.*\n.*The goal is read from plan\.md either way/);
});

test.runIf(process.platform === "linux")("on a terminal, changes are taken along and the work is landed", async () => {
  const p = await project({ git: true, inPlace: false, agents: { alice: script(`cp draft.txt copy.txt; ${REPORT}`) } });
  p.write("draft.txt", "mine");
  const run = p.exec("script", ["-qec", "exec rounds run Copy", "/dev/null"], { stdin: "pipe" });
  const answers = ["t\r", "\r", "y\r"];
  run.stdout.on("data", (text) => /\[y\/n\]/i.test(text) && run.stdin.write(answers.shift()));
  expect(await run).toMatchObject({ exitCode: 0, all: expect.stringMatching(/Left behind.*Taken along.*Land it/s) });
  expect(p.read("copy.txt")).toBe("mine");
  expect((await run).all.match(/copy\.txt/g)).toHaveLength(1);
});

test.each([
  [{ isolated: true }, { isolate: false }, "--in-place"],
  [{ isolated: false }, { isolate: true }, "--isolate"],
  [{ isolated: true }, { changes: "take" }, "--take-changes"],
])("a live run with %j refuses a goal with %j", (live, request, option) => {
  expect(() => refuseOwnTerms({ pid: 1, ...live }, request)).toThrow(`${option} would not hold`);
});
