import { expect, test } from "vitest";
import { diffFiles } from "../../src/api/dashboard/diff-files.ts";
import { diffLines } from "../../src/web/page/diff-lines.ts";
import { project } from "../support/project.ts";

test("git's patch is read by file, with tests first and generated files last", async () => {
  const files = {
    "old.txt": "a\nb\nc\nd\n",
    "gone.txt": "-- x\n",
    "run.sh": "x\n",
    "z.js": "/* a\nb */\nold();\nend();",
  };
  const p = await project({ git: true, init: false, files });
  await p.git("mv", "old.txt", "new é.txt");
  await p.git("rm", "gone.txt");
  await p.exec("chmod", ["+x", "run.sh"]);
  const written = {
    "z.js": "/* a\nb */\nconst x = 1;\nend();",
    "package-lock.json": "{}\n",
    "z.test.js": "# t\n",
    "logo.png": "\0\x01",
  };
  for (const [name, text] of Object.entries(written)) p.write(name, text);
  await p.git("add", "-A");
  const diff = diffFiles(`# A part is missing.\n${await p.git("diff", "--cached", "-M")}\n`);

  expect(diff.warning).toBe("A part is missing.");
  expect(diff.files.map(({ path, role, notes, added, removed }) => [path, role, notes.join(), added, removed])).toEqual(
    [
      ["z.test.js", "test", "new", 1, 0],
      ["gone.txt", "source", "deleted", 0, 1],
      ["logo.png", "source", "new,binary", 0, 0],
      ["new é.txt", "source", "renamed from old.txt", 0, 0],
      ["run.sh", "source", "now executable", 0, 0],
      ["z.js", "source", "", 1, 1],
      ["package-lock.json", "generated", "new", 1, 0],
    ],
  );
  expect(diffLines(diff.files[0], 100)[0].number).toBe(1);
  expect(diffLines(diff.files[5], 100).map(({ kind, number, pieces }) => [kind, number, pieces[0]?.class])).toEqual([
    ["same", 1, "hljs-comment"],
    ["same", 2, "hljs-comment"],
    ["removed", 3, "hljs-title"],
    ["added", 3, "hljs-keyword"],
    ["same", 4, "hljs-title"],
    ["note", undefined, undefined],
  ]);
});
