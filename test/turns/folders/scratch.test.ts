import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import {
  add,
  author,
  briefings,
  FIRST_TIME,
  noted,
  pauseAt,
  paused,
  REPORT_BY_FILE,
  statuses,
} from "../../engine/work.ts";
import { project, script } from "../../support/project.ts";

const files = { "notes/a.md": "a\n", "notes/b.md": "b\n", "source.js": "" };

test("without git, tasks run side by side, see only their inputs and give back only their outputs", async () => {
  const agent = author(`find . -type f > "$HOME/saw-$ROUNDS_AGENT"; pwd > "$HOME/folder"
    until [ -e "$HOME/saw-alice" -a -e "$HOME/saw-bob" ]; do sleep 0.05; done
    cat notes/* > $ROUNDS_AGENT.md; touch stray; echo changed > notes/a.md`);
  const p = await project({ files, agents: { alice: agent, bob: agent } });
  await add(p, "Read a", "alice", "--set", "inputs=notes/a.md", "--set", "outputs=alice.md");
  await add(p, "Read b", "bob", "--set", "inputs=notes/b.md,system-agents", "--set", "outputs=bob.md");
  await p.ok("run", "--parallel", "2");
  expect([noted(p, "saw-alice"), noted(p, "saw-bob")]).toEqual(["./notes/a.md\n", "./notes/b.md\n"]);
  expect(["alice.md", "bob.md", "notes/a.md"].map(p.read)).toEqual(["a\n", "b\n", "a\n"]);
  expect([existsSync(p.at("stray")), existsSync(noted(p, "folder").trim())]).toEqual([false, false]);
});

test("an output that the user edited meanwhile is not overwritten, and its author gets both versions", async () => {
  const alice = author(`if ${FIRST_TIME}; then echo hers > notes/a.md; ${pauseAt("turn")}
    else cat notes/a.md.theirs >> notes/a.md; fi`);
  const p = await project({ files, agents: { alice } });
  await add(p, "Edit", "alice", "--set", "outputs=notes");
  const run = p.rounds("run");
  const goOn = await paused(p, "turn");
  p.write("notes/a.md", "mine\n");
  p.write("notes/b.md", "mine too\n");
  goOn();
  expect((await run).exitCode).toBe(0);
  expect(briefings(p, "alice")[1]).toMatch(/changed in the project meanwhile.*notes\/a\.md/s);
  expect(["notes/a.md", "notes/b.md"].map(p.read)).toEqual(["hers\nmine\n", "mine too\n"]);
  expect(existsSync(p.at("notes/a.md.theirs"))).toBe(false);
});

test("a missing output, or a link to a file elsewhere, sends the task back", async () => {
  const alice = author(`${FIRST_TIME} || ln -sf "$HOME/briefings-alice" out.md`);
  const p = await project({ config: { limits: { attempts: 2 } }, agents: { alice } });
  await add(p, "Write", "alice", "--set", "outputs=out.md");
  await p.rounds("run");
  expect(briefings(p, "alice")[1]).toMatch(/outputs are missing.*out\.md/s);
  expect([await statuses(p), existsSync(p.at("out.md"))]).toEqual([["blocked"], false]);
});

test("a report in a hand-written file is held to its outputs too", async () => {
  const p = await project({ agents: { alice: script(`${FIRST_TIME} || echo text > out.md; ${REPORT_BY_FILE}`) } });
  await add(p, "Write", "alice", "--set", "outputs=out.md");
  await p.ok("run");
  expect([p.read("out.md"), await p.tasks()]).toMatchObject(["text\n", [{ status: "done", attempts: 1 }]]);
});

test("inputs come from the goal's branch while its work is not landed", async () => {
  const agents = { alice: author("echo new > notes/a.md"), bob: author('cat notes/a.md > "$HOME/saw"') };
  const p = await project({ git: true, files, agents });
  await add(p, "Write", "alice");
  await add(p, "Read", "bob", "--depends-on", "T-001", "--set", "inputs=notes");
  await p.ok("run", "--isolate");
  expect([noted(p, "saw"), p.read("notes/a.md")]).toEqual(["new\n", "a\n"]);
});

test("in an isolated run, outputs pass their gates and land on the branch, where dependents see them", async () => {
  const agents = {
    alice: author(`mkdir -p out; touch out/x; if ${FIRST_TIME}; then echo bad; else cat notes/a.md; fi > sum.md`),
    bob: author("cp sum.md copy.md"),
  };
  const config = { checks: { test: "! grep -q bad sum.md" }, gates: ["check:test"] };
  const p = await project({ git: true, files: { ...files, ".gitignore": "out/\n" }, agents, config });
  await add(p, "Sum up", "alice", "--set", "inputs=notes", "--set", "outputs=sum.md,out");
  await add(p, "Copy", "bob", "--depends-on", "T-001");
  await p.ok("run", "--isolate");
  expect(await p.tasks()).toMatchObject([{ status: "done", attempts: 1 }, { status: "done" }]);
  expect(await p.git("show", "rounds/work:copy.md")).toBe("a");
  expect(["sum.md", "out/x"].map((file) => existsSync(p.at(file)))).toEqual([false, true]);
});
