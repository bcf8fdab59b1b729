import { expect, test } from "vitest";
import { commitMessageFor, conventionOf } from "../../../src/core/protocol/commit-message.ts";

const PROJECTS = {
  new: conventionOf(["Initial commit"]),
  plain: conventionOf(["Add a parser", "Mend the parser", "1.2.0", "Drop Node 16"]),
  scoped: conventionOf(["net: add a timeout", "fs: close the file", "doc: mend a link"]),
  conventional: conventionOf(["feat(cli): add --json", "Bump x from 1 to 2", "fix: close it", "wip", "docs: say so"]),
  commitlint: conventionOf(["Start", "More", "Even more"], true),
};
const task = { id: "T-004", title: "Parse ISO dates.", type: "feature" };

test.each([
  ["new", "T-004: add dates", "add dates"],
  ["plain", "add dates.", "Add dates"],
  ["plain", "parseDate takes a zone", "parseDate takes a zone"],
  ["plain", "Done", "Parse ISO dates"],
  ["plain", "T-004 is done", "Parse ISO dates"],
  ["plain", "Finished T-004", "Parse ISO dates"],
  ["plain", "Revert T-004's first try", "Revert T-004's first try"],
  ["scoped", "time: parse dates", "time: parse dates"],
  ["conventional", "Feat(time)!: Parse dates (T-004)", "feat(time)!: parse dates"],
  ["conventional", "Fix the leap day", "fix: fix the leap day"],
  ["conventional", "finished", "feat: parse ISO dates"],
  ["commitlint", "Rename the parser", "refactor: rename the parser"],
])("in a %s project, the report %j is committed as %j", (project, subject, expected) => {
  expect(commitMessageFor(task, { subject, body: "" }, PROJECTS[project])).toBe(expected);
});

test("a long subject is cut at a word and kept whole in the body, where prose is wrapped and code is not", () => {
  const words = "word ".repeat(20).trim();
  const body = `- ${words}\n\n    ${words}\n\u001b[31mred`;
  const [subject, ...rest] = commitMessageFor(task, { subject: words, body }, PROJECTS.new).split("\n\n");
  const [head, tail] = ["word ".repeat(14).trim(), "word ".repeat(6).trim()];
  expect([subject, ...rest]).toEqual([head, `${head}\n${tail}`, `- ${head}\n  ${tail}`, `    ${words}\nred`]);
});

test("the examples for a briefing are the project's own, typical subjects", () => {
  expect(PROJECTS.conventional.examples).toEqual(["feat(cli): add --json", "fix: close it", "docs: say so"]);
});
