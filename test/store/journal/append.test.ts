import { existsSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { appendLine } from "../../../src/store/journal/journal.ts";
import { scratch } from "../../support/scratch.ts";

test("a journal that git replaces just after it was confirmed is left as git wrote it", () => {
  const folder = scratch({ journal: "first\nsecond\n" });
  appendLine(folder.at("journal"), 13, "third\n", true, () => {
    rmSync(folder.at("journal"));
    folder.write("journal", "first\n");
  });
  expect(folder.read("journal")).toBe("first\n");
});

test("a journal that git has just deleted is not made again", () => {
  const path = scratch().at("journal");
  expect(() => appendLine(path, 6, "second\n", true, () => {})).toThrow("was deleted");
  expect(existsSync(path)).toBe(false);
});
