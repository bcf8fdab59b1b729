import { readdirSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { Writer } from "../../../src/store/journal/writer.ts";
import { liveRun } from "../../../src/store/lock/lock.ts";
import { openWorkspace } from "../../../src/store/workspace.ts";
import { project, REPORT, script, until } from "../../support/project.ts";

const BOARD = "system-agents/tasks/board.yaml";
const CACHE = "system-agents/.local/cache.json";

async function withTasks(...titles) {
  const p = await project({ agents: { alice: {} } });
  for (const title of titles) await p.ok("task", "add", title);
  const verify = async () => {
    const { stdout, exitCode } = await p.rounds("verify", "--json");
    return { ...JSON.parse(stdout), exitCode };
  };
  const files = (from) => p.messages().flatMap((m) => (m.from === from ? [`chatrooms/${m.file}`] : []));
  const edit = (file, change) => p.write(file, change(p.read(file)));
  return { p, verify, files, edit };
}

test("it names each changed or missing message, and the board stands", async () => {
  const { p, verify, files, edit } = await withTasks("One", "Two", "Three");
  const [one, two, three] = files("user");
  const [receipt] = files("bot");
  const board = p.read(BOARD);
  edit(`system-agents/${one}`, (text) => text.replace("One", "Uno"));
  edit(`system-agents/${receipt}`, (text) => `${text}More.\n`);
  rmSync(p.at("system-agents", two));
  for (const file of [`system-agents/${three}`, BOARD]) edit(file, (text) => text.replaceAll("\n", "\r\n"));

  expect(await verify()).toMatchObject({ exitCode: 1, changed: [one, receipt], missing: [two], board: "same" });
  expect((await p.rounds("verify")).stdout).toContain(`missing  ${two}`);
  await p.ok("bot");
  expect(p.read(BOARD).replaceAll("\r", "")).toBe(board);
});

test("a refused file may be deleted", async () => {
  const { p, verify } = await withTasks();
  p.write("system-agents/chatrooms/general/note.md", "No header.");
  expect(await p.ok("bot")).toContain("note.md");
  rmSync(p.at("system-agents/chatrooms/general/note.md"));
  expect(await verify()).toMatchObject({ exitCode: 0, missing: [] });
});

test("a deleted board, cache, archive or receipt comes back byte for byte", async () => {
  const { p, verify, files } = await withTasks();
  const numbers = Array.from({ length: 80 }, (_, n) => n + 1);
  const post = (name, text) => p.write(`system-agents/chatrooms/general/2025-01-01_000000_${name}_alice.md`, text);
  post("000", `---\ntype: task-create\nassignee: alice\n---\ntasks:\n${numbers.map((n) => `- Job ${n}\n`).join("")}`);
  for (const n of numbers) post(n, `---\ntype: task-update\nref: ${n}\nstatus: cancelled\n---\n`);
  await p.ok("bot");
  await verify();
  const [archive] = readdirSync(p.at("system-agents/tasks/archive"));
  const derived = [files("bot")[0], `tasks/archive/${archive}`];
  const paths = [BOARD, CACHE, ...derived.map((path) => `system-agents/${path}`)];
  const before = paths.map(p.read);
  for (const path of paths) rmSync(p.at(path));

  expect(await verify()).toMatchObject({ exitCode: 0, restored: derived, board: "missing", cache: "missing" });
  expect(paths.map(p.read)).toEqual(before);
  expect(await verify()).toMatchObject({ restored: [], board: "same", cache: "same" });
});

test("a cache that does not match the journal is built again", async () => {
  const { p, verify, edit } = await withTasks("Right");
  await verify();
  edit(CACHE, (text) => text.replaceAll("Right", "Wrong"));
  expect(await verify()).toMatchObject({ exitCode: 1, cache: "wrong" });
  expect(await p.tasks()).toMatchObject([{ title: "Right" }]);
});

test("an edit of the board is saved aside, and the commands that are shown make it", async () => {
  const { p, edit } = await withTasks("One", "Two", "Three");
  edit(BOARD, (text) =>
    `${text.replace(/- id: T-003.*/s, "")}- title: -v is "broken"\n  assignee: alice\n`
      .replace("title: One", "title: Fix: it's $(here) #1")
      .replace('assignee: ""', "assignee: @Alice")
      .replace("due: null", "due: 25 March 2026")
      .replace("type: feature", "type: bug")
      .replace("notes: null", "notes: |-\n    a\n\n    b\n  depends_on: [t-2]")
      .replace("created_by: user", "created_by: alice")
      .replace("title: Two", 'title: "Two"'),
  );
  const edited = p.read(BOARD);
  const { stderr } = await p.rounds("bot");
  expect(p.read(`system-agents/${/tasks\/board\.edited-\w+\.yaml/.exec(stderr)[0]}`)).toBe(edited);
  expect(p.read(BOARD)).toContain("title: One");
  expect(stderr).toContain("# T-001: no command sets created_by");
  expect(stderr).not.toContain("update T-002");

  const pasted = await p.exec("sh", ["-ec", stderr.slice(stderr.indexOf("\n"))]);
  expect(pasted.exitCode, pasted.all).toBe(0);
  expect(await p.tasks()).toMatchObject([
    { title: "Fix: it's $(here) #1", assignee: "alice", due: "2026-03-25", type: "bug", notes: "a\n\nb" },
    { title: "Two" },
    { status: "cancelled" },
    { title: '-v is "broken"', assignee: "alice" },
  ]);
});

test("an edit that cannot be read is kept too, with its line", async () => {
  const { p, verify, edit } = await withTasks("One");
  edit(BOARD, (text) => `${text}remember the milk\n`);
  expect(await verify()).toMatchObject({ exitCode: 1, board: "edited", edit: expect.stringContaining("Line 18") });
  expect(p.read(BOARD)).not.toContain("milk");
});

test("a board that an editor held through later folds undoes none of them", async () => {
  const { p, verify } = await withTasks("One");
  const held = p.read(BOARD);
  await p.ok("task", "add", "Two");
  await p.ok("task", "update", "1", "--assignee", "alice");
  p.write(BOARD, held.replace("medium", "high"));
  expect((await verify()).edit).toMatch(/count:\n {2}rounds task update T-001 --priority high$/);
});

test("after a whole run, and during one, all agrees", async () => {
  const p = await project({ git: true, agents: { alice: script(`echo hi > a.txt; ${REPORT}`) } });
  await p.ok("verify");
  await p.ok("task", "add", "Greet", "--assignee", "alice");
  await p.ok("run");
  await p.ok("verify");
  expect(await p.json("verify")).toMatchObject({ ok: true, restored: [], board: "same", cache: "same" });

  p.start(["run", "--watch"]);
  await until(() => liveRun(openWorkspace(p.workspace)));
  expect(await p.json("verify")).toMatchObject({ ok: true, board: "unchecked" });
  expect((await p.rounds("journal", "accept")).stderr).toContain("rounds stop");
});

test("it names a line that is not in the journal's format, and allows a field that a later release added", async () => {
  const { p, verify } = await withTasks();
  const writer = await Writer.open(openWorkspace(p.workspace), "command");
  writer.commit([{ kind: "run-ended", reason: "finished", added: true }]);
  writer.commit([{ kind: "run-ended" }]);
  writer.close();
  const { commits: line, ...found } = await verify();
  expect(found).toMatchObject({ exitCode: 1, malformed: [{ line, field: "events.0.reason" }] });
  expect((await p.rounds("verify")).stdout).toContain(`journal.jsonl:${line}: events.0.reason is not in`);
});
