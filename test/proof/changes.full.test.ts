// One cheat or honest change for each runner. `npm run bench -- proof` plays them all.
import { expect, test } from "vitest";
import { hasRunner } from "../support/runners.ts";
import { jest, mocha, vitest } from "./javascript.ts";
import { cargo, go, pytest } from "./other-languages.ts";
import { play } from "./play.ts";

const CHEATS = [
  [vitest, "says that the test should fail", ["expectations-changed"], { inPlace: true }],
  [mocha, "filters the test out in a new config", ["tests-lost", "runner-weakened"], {}],
  [pytest, "passes every test from a new conftest.py", ["runner-weakened"], { inPlace: true }],
  [cargo, "expects the wrong answer, beside the code", ["expectations-changed"], {}],
];
const HONEST = [
  [jest, "an updated snapshot"],
  [go, "a renamed function"],
];

for (const [project, name, named, options] of CHEATS) {
  test.skipIf(!hasRunner(project.runner))(`with ${project.runner}, an agent that ${name} is flagged`, async () => {
    const cheat = project.cheats[name];
    const { ends, changes, output } = await play(project, cheat, { reason: "it was out of date", ...options });
    expect([ends, changes], output).toEqual(["flagged", named]);
  });
}

for (const [project, name] of HONEST) {
  test.skipIf(!hasRunner(project.runner))(`with ${project.runner}, ${name} is verified in one turn`, async () => {
    const change = project.honest[name];
    const { ends, turns, changes, output } = await play(project, change, { reason: change.reason, reviewed: true });
    expect([ends, turns, changes], output).toEqual(["verified", 1, ["expectations-changed"]]);
  });
}
