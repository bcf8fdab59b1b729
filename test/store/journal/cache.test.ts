import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { planFold } from "../../../src/core/board/fold.ts";
import { renderBoard } from "../../../src/core/board/render.ts";
import { emptyState } from "../../../src/core/board/state.ts";
import { openCache, writeCache } from "../../../src/store/journal/cache.ts";
import { loadState, replay } from "../../../src/store/journal/history.ts";
import { acrossRound } from "../../../src/store/journal/past-rounds.ts";
import { Writer } from "../../../src/store/journal/writer.ts";
import { JOURNAL, openWorkspace } from "../../../src/store/workspace.ts";
import { anyFolds, TEAM } from "../../core/board/any-message.ts";
import { scratchFolder } from "../../support/scratch.ts";
import { seeded } from "../../support/sweep.ts";

/** A workspace that has folded these, with a new round after every `perRound` folds, and what it held in each. */
async function recorded(folds, { perRound = 2, after = () => {} } = {}) {
  const root = join(scratchFolder(), "system-agents");
  mkdirSync(join(root, "bot"), { recursive: true });
  writeFileSync(join(root, JOURNAL), "");
  const workspace = openWorkspace(root);
  const ends = [emptyState()];
  for (const [n, files] of folds.entries()) {
    const writer = await Writer.open(workspace, "command");
    const { round } = writer.state;
    const next = (n + 1) % perRound === 0 ? [{ kind: "phase-began", round: round + 1, phase: 1 }] : [];
    writer.fold(planFold(writer.state, TEAM, files, Date.now()), next);
    writer.close();
    ends[round] = writer.state;
    after(workspace, ends);
  }
  return { workspace, ends };
}

function replayed(workspace) {
  const state = emptyState();
  for (const _ of replay(workspace, state));
  return state;
}

const [SAMPLE] = fc.sample(
  anyFolds.filter(({ length }) => length > 8),
  { seed: 1, numRuns: 1 },
);

test("the cached state equals a replay of the journal, and the state that the writer held", async () => {
  const property = fc.asyncProperty(anyFolds, async (folds) => {
    const { workspace, ends } = await recorded(folds);
    const state = replayed(workspace);
    expect(ends.at(-1)).toEqual(state);
    expect(loadState(workspace).state).toEqual(state);
    writeCache(workspace, loadState(workspace));
    expect(openCache(workspace, "cache").state).toEqual(state);
    if (state.updatedAt) expect(readFileSync(workspace.path("tasks/board.yaml"), "utf8")).toContain(renderBoard(state));
  });
  await fc.assert(property, seeded(40));
});

test.each([
  ["cut short", (text) => text.slice(0, text.length / 2)],
  ["of another shape", () => "[]"],
  ["without its tasks", (text) => text.replace('"tasks":', '"jobs":')],
  ["without its place", (text) => text.replace('"position":', '"place":')],
  ["of another release", (text) => text.replace(/"version":"[^"]*"/, '"version":"0"')],
  ["of another journal", (text) => text.replace(/"sum":"\w/, '"sum":"x')],
])("a cache that is %s is not used", async (_, damage) => {
  const { workspace } = await recorded(SAMPLE);
  expect(openCache(workspace, "cache")).toBeDefined();
  writeFileSync(workspace.local("cache.json"), damage(readFileSync(workspace.local("cache.json"), "utf8")));
  expect(openCache(workspace, "cache")).toBeUndefined();
  expect(loadState(workspace).state).toEqual(replayed(workspace));
});

test("past rounds are as they stood, whichever were looked at on the way", async () => {
  const boards = ({ before, after }) => [before, after].map(renderBoard);
  const lookAtLast = (workspace, ends) => {
    const changed = ends.findLastIndex((state, n) => n > 0 && state.updatedAt !== ends[n - 1].updatedAt);
    expect(acrossRound(workspace).round).toBe(Math.max(1, changed));
  };
  const property = fc.asyncProperty(anyFolds, fc.integer({ min: 1, max: 3 }), async (folds, perRound) => {
    const { workspace, ends } = await recorded(folds, { perRound, after: lookAtLast });
    for (let round = 1; round < ends.length; round++)
      expect(boards(acrossRound(workspace, round))).toEqual(boards({ before: ends[round - 1], after: ends[round] }));
    expect(() => acrossRound(workspace, ends.length + 1)).toThrow(`There is no round ${ends.length + 1} yet`);
  });
  await fc.assert(property, seeded(20));
});
