import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { ADD_FILE, add, author, checkout } from "../../engine/work.ts";
import { project } from "../../support/project.ts";

const LINES = "1\n2\n3\n4\n5\n6\n7\n";
const ENV = { ".gitignore": ".env\n", ".env": "PAY_SECRET=pay-9f8e7d6c\n" };

async function finished(lines, files = {}, before = () => {}) {
  const p = await project({ git: true, files: { "a.txt": LINES, ...files }, agents: { alice: author(lines) } });
  before(p);
  await add(p, "Spell out one", "alice");
  await p.ok("run");
  return p;
}

const SPELL = `sed 's/^1$/one/' a.txt > new && mv new a.txt; ${ADD_FILE}`;

test("work in place is committed alone, with the user's hooks, and their own edits stay as they were", async () => {
  const p = await finished(SPELL, {}, (p) => p.write("a.txt", LINES.replace("7", "mine")));
  p.write("staged.txt", "");
  await p.git("add", "staged.txt");
  writeFileSync(p.at(".git/hooks/pre-commit"), '#!/bin/sh\n[ -e "$HOME/fine" ] || { echo not yet; exit 1; }', {
    mode: 0o755,
  });
  const before = await checkout(p);
  expect(await p.rounds("land")).toMatchObject({ exitCode: 3, all: expect.stringContaining("to commit on main") });
  expect((await p.rounds("land", "--yes")).stderr).toContain("not yet");
  expect(await checkout(p)).toEqual(before);

  p.write(`${p.home}/fine`, "");
  await p.ok("land", "--yes");
  expect(await p.git("show", "--format=%B", "--name-only")).toMatch(
    /^Spell out one\s+Rounds-Task: T-001\s+T-001.txt\na.txt$/,
  );
  expect(await p.git("show", "HEAD:a.txt")).toBe(LINES.replace("1", "one").trim());
  expect(await p.git("status", "-s", "--", ":!system-agents")).toBe(" M a.txt\nA  staged.txt");
  expect(await p.ok("land", "--yes")).toContain("Nothing to land");
});

test.each([
  [
    "rests on an uncommitted edit",
    SPELL,
    (p) => p.write("a.txt", LINES.replace("2", "mine")),
    /cannot be told apart.*a\.txt/,
  ],
  ["holds a secret", "cp .env settings.txt", undefined, /PAY_SECRET of \.env/],
])("work in place that %s is not committed", async (_, lines, before, said) => {
  const p = await finished(lines, ENV, before);
  expect((await p.rounds("land", "--yes")).stderr).toMatch(said);
  expect(await p.git("log", "--format=%s")).toBe("Start");
});

test("a file that the user has put back since is not committed", async () => {
  const p = await finished(SPELL);
  await p.git("checkout", "a.txt");
  await p.ok("land", "--yes");
  expect(await p.git("show", "--format=", "--name-only")).toBe("T-001.txt");
  expect(await p.git("status", "-s", "--", ":!system-agents")).toBe("");
});

test("a change to a file that git is told to assume unchanged is committed, without the user's own edit", async () => {
  const p = await finished(SPELL, {}, (p) => p.write("a.txt", LINES.replace("7", "mine")));
  await p.git("update-index", "--assume-unchanged", "a.txt");
  await p.ok("land", "--yes");
  expect(await p.git("show", "HEAD:a.txt")).toBe(LINES.replace("1", "one").trim());
  expect(p.read("a.txt")).toContain("mine");
});
