import { expect, test } from "vitest";
import { namedDocuments } from "../../src/turns/named-documents.ts";
import { world } from "../core/board/world.ts";
import { project, REPORT, script } from "../support/project.ts";
import { scratch } from "../support/scratch.ts";

test("a turn that ends unfinished with no checkpoint leaves its summary and files for the next", async () => {
  const first = 'echo a > half.txt; rounds end-turn --summary "The parser is in"';
  const agents = { alice: script(`if [ -f half.txt ]; then cat > ../briefing; ${REPORT}; else ${first}; fi`) };
  const p = await project({ git: true, agents });
  await p.ok("task", "add", "Parse", "--assignee", "alice");
  await p.ok("run");
  expect(p.read("../briefing")).toContain("> The parser is in\nChanged so far:\n- half.txt");
});

test("a later start reads the documents that the goal names, and no other file", () => {
  const folder = scratch({ "p/my spec.md": "One", "p/docs/b.md": "Two", "p/.env": "KEY=1", "outside.md": "No" });
  const w = world({ researcher: {}, engineer: {} });
  w.start("bugfix", { from: "fix" });
  w.update("user", "T-001", { body: 'Follow "my spec.md", .env, ../outside.md, gone.md and @docs/b.md.' });
  expect(namedDocuments(folder.at("p"), w.state, "T-004").map(({ text }) => text)).toEqual(["One", "Two"]);
});
