import { parsePatch } from "diff";
import fc from "fast-check";
import { expect, test } from "vitest";
import { diffBoards } from "../../../src/core/board/diff.ts";
import { planFold } from "../../../src/core/board/fold.ts";
import { renderBoard } from "../../../src/core/board/render.ts";
import { emptyState } from "../../../src/core/board/state.ts";
import { seeded } from "../../support/sweep.ts";
import { anyFolds, TEAM } from "./any-message.ts";

test("a diff's hunks, put at the lines that they name, turn one board into the other", async () => {
  const property = fc.asyncProperty(anyFolds, fc.constantFrom(0, 5000), async (folds, later) => {
    const before = planFold(emptyState(), TEAM, folds.slice(1).flat(), 1).state;
    const after = planFold(before, TEAM, folds[0], 1 + later).state;
    const lines = renderBoard(before).split("\n");
    for (const hunk of parsePatch(await diffBoards(before, after, 1))[0]?.hunks ?? []) {
      const side = (other) => hunk.lines.filter((line) => line[0] !== other).map((line) => line.slice(1));
      expect(lines.splice(hunk.newStart - 1, hunk.oldLines, ...side("-"))).toEqual(side("+"));
    }
    expect(lines.join("\n")).toBe(renderBoard(after));
  });
  await fc.assert(property, seeded(150));
});
