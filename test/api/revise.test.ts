import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { revise, revisionMessage } from "../../src/api/revise.ts";
import { openWorkspace } from "../../src/store/workspace.ts";
import { project, REPORT, script, until } from "../support/project.ts";

/** Each turn adds a line that lists the files it sees. */
const alice = script(`cat > "$HOME/brief"; echo $(ls *.txt) >> chart.log; ${REPORT}`);
const setUp = (checks = { test: "true" }, more = {}) =>
  project({ git: true, inPlace: false, agents: { alice }, files: { "a.txt": "" }, config: { checks }, ...more });

async function commit(p, file) {
  p.write(file, "");
  await p.git("add", file);
  await p.git("commit", "-qm", `Add ${file}`);
}

test("a revision goes on from the goal's branch, and from the user's once that has the work", async () => {
  const p = await setUp();
  await p.ok("run", "Add a chart");
  await commit(p, "b.txt");
  expect(await p.ok("revise", "T-001", "Make it blue", "--land")).toMatch(/Revision 1: Make it blue.*T-001 is landed/s);
  expect(p.read("../home/brief")).toContain("Make it blue");
  await p.ok("revise", "T-001", "Make it navy");
  expect(await p.git("show", "rounds/T-001:chart.log")).toBe("a.txt\na.txt\na.txt b.txt");

  await p.git("merge", "--squash", "rounds/T-001");
  await commit(p, "c.txt");
  await p.ok("revise", "T-001", "Make it teal", "--land");
  expect(p.read("chart.log")).toBe("a.txt\na.txt\na.txt b.txt\na.txt b.txt c.txt\n");
});

test("a revision keeps its goal's turns at a time, and another goal does not get them", async () => {
  const p = await setUp();
  await p.ok("run", "Add a chart", "--parallel", "3");
  await p.ok("run", "Add a table");
  const chosen = async (goal) => (await revise(openWorkspace(p.at("system-agents")), goal, { words: "Blue" })).parallel;
  expect([await chosen("T-001"), await chosen("T-002")]).toEqual([3, undefined]);
});

test("a revision in the background says nothing of uncommitted changes, which its branch cannot take", async () => {
  const p = await setUp();
  await p.ok("run", "Add a chart");
  p.write("a.txt", "mine");
  const said = await p.ok("revise", "T-001", "Make it blue", "--detach");
  await until(async () => !(await p.json("status")).run?.pid);
  expect(said + p.read(p.local("detached.log"))).toMatch(/^(?!.*left behind).*Revision 1/s);
});

test("--land leaves work that is not verified on its branch, and exits with 3", async () => {
  const p = await setUp({});
  const { exitCode, stdout } = await p.rounds("run", "Add a chart", "--land");
  expect([exitCode, existsSync(p.at("chart.log"))]).toEqual([3, false]);
  expect(stdout).toContain("T-001 was not landed: it is unverified");
});

test("comments on lines carry their place and their code", () => {
  const comments = [
    { file: "a.md", line: 3, code: "```js", words: "Why?" },
    { file: "b.md", words: " " },
  ];
  expect(revisionMessage("T-001", { comments })).toMatchObject({
    subject: "Why?",
    body: "On a.md, line 3:\n````\n```js\n````\nWhy?",
  });
  expect(() => revisionMessage("T-001", { words: " " })).toThrow("Say what to change");
});
