import { expect, test } from "vitest";
import { project } from "../../support/project.ts";

const FOLDED = [
  "general/2026-01-01_120001_user.md.txt",
  "general/2026-01-01_120002_user.markdown",
  "general/2026-01-01_120003_user",
  "general/2026-01-01_120004_user.txt",
];
const NAMED = [
  "2026-01-01_120005_user.md",
  "todo.md",
  "general/new/2026-01-01_120006_user.md",
  "general/2026-01-01_120007_user.md.bak",
  "general/plan.rtf",
];
const PASSED_OVER = ["general/2026-01-01_120001_user.md~", "general/attachments/notes.md"];

test("every file among the rooms is folded or named, but for an editor's backups and attachments", async () => {
  const p = await project();
  for (const file of [...FOLDED, ...NAMED, ...PASSED_OVER])
    p.write(`system-agents/chatrooms/${file}`, `---\r\ntype: task-create\r\nsubject: ${file}\r\n---\r\n`);
  const { stderr } = await p.rounds("bot");
  expect((await p.tasks()).map(({ title, created_by }) => [title, created_by])).toEqual(
    FOLDED.map((file) => [file, "user"]),
  );
  expect(stderr.match(/(?<=^chatrooms\/)\S+/gm).sort()).toEqual(NAMED.toSorted());
  expect((await p.json("verify")).stray).toHaveLength(NAMED.length);
});
