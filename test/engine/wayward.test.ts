import { expect, test } from "vitest";
import { roundsWith } from "../support/pooled.ts";
import { project, script } from "../support/project.ts";
import { add, author } from "./work.ts";

const update = (fields) => script(`rounds send --type task-update --ref T-001 --subject "Not for me" --set ${fields}`);

test("agents who pass a task back and forth stall the run", async () => {
  const p = await project({ agents: { alice: update("assignee=bob"), bob: update("assignee=alice") } });
  await add(p, "Do it", "alice");
  const { exitCode, stdout } = await p.rounds("run");
  expect([exitCode, stdout]).toEqual([4, expect.stringContaining("3 rounds in a row made no progress")]);
});

test("the user hears why an agent cancelled their goal", async () => {
  const p = await project({ agents: { alice: update("status=cancelled") } });
  const { exitCode, stdout: said } = await p.rounds("run", "Do it", "--to", "alice");
  expect(exitCode).toBe(3);
  expect(said).toContain("rounds inbox");
  expect(said).toMatch(/not all that you asked for was done.*alice cancelled your task T-001/s);
  expect(said).not.toContain("Finished.");
  expect(await p.ok("inbox")).toContain("alice cancelled your task T-001: Not for me");
});

test("--to hands on a goal that is there already, but not from an agent's folder", async () => {
  const p = await project({ agents: { alice: author("true"), bob: { provider: "manual" } } });
  await add(p, "Do it", "bob");
  const asAlice = await roundsWith(p, { cwd: p.at("system-agents/agents/alice") }, "run", "T-001", "--to", "alice");
  expect(asAlice.all).toContain("can be changed only by bob");
  await p.ok("run", "T-001", "--to", "Alice");
  expect(await p.tasks()).toMatchObject([{ assignee: "alice", status: "done" }]);
});

test("a pair's room that was made by hand is used, whatever its case and order", async () => {
  const p = await project({ agents: { ann: {}, ben: {} } });
  p.write("system-agents/chatrooms/Ben-ANN/hello.md", "---\nfrom: ann\nsubject: Hello\n---\n");
  for (const room of ["ann", "ann-ben"])
    expect(await p.ok("send", room, "--as", "ben", "--subject", "Hi")).toContain("Ben-ANN/");
});
