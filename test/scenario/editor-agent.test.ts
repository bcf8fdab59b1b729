import { expect, test } from "vitest";
import { project, REPORT, script } from "../support/project.ts";

test("the editor's agent joins when it is woken, and takes a turn by the commands of its skill", async () => {
  const p = await project({ agents: { alice: script(REPORT) } });
  await p.ok("task", "add", "Check the page", "--assignee", "alice");
  await p.ok("run");

  const skill = p.read(".agents/skills/rounds-turn/SKILL.md");
  const follow = async (start) => {
    const [line] = new RegExp(`rounds ${start}[^\`\n]*`).exec(skill);
    const { exitCode, all } = await p.exec("sh", ["-c", line.replace("T-001", "T-002")]);
    expect(exitCode, all).toBe(0);
    return all;
  };
  expect(await follow("agent list")).not.toContain("antigravity");
  await follow("agent wake");
  await p.ok("task", "add", "Check it in a browser", "--assignee", "antigravity");
  expect(await p.rounds("run")).toMatchObject({ exitCode: 3, all: expect.stringContaining("brief --as antigravity") });

  expect(await follow("brief")).toMatch(/execute: antigravity, T-002.*role\.md.*Work in /s);
  await follow("send");
  await follow("end-turn");
  await follow("run");
  expect(await p.tasks()).toMatchObject([{ status: "done" }, { status: "done", assignee: "antigravity" }]);

  await follow("agent add");
  expect((await p.json("agent", "list")).agents).toContainEqual(
    expect.objectContaining({ name: "name", provider: "manual" }),
  );
});
