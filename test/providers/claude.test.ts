import { join } from "node:path";
import { expect, test } from "vitest";
import { describeLaunch, probe } from "../../src/providers/start/probe.ts";
import { claudeLaunches } from "./claude-launches.ts";
import { put, stage } from "./stage.ts";

claudeLaunches({ standIn: true });

test("the project's CLAUDE.md loads, /clear stays text, and an enclosing session changes nothing", async () => {
  const at = await stage("claude");
  put(at.path("CLAUDE.md"), "Indent with three spaces.");
  Object.assign(process.env, { CLAUDE_CODE_SIMPLE: "1", CLAUDE_CODE_EFFORT_LEVEL: "low" });
  const { requests } = await at.run([], { prompt: "/clear", role: { effort: "high" } });
  expect(requests[0].prompt).toContain("/clear");
  expect(requests[0].raw).toContain("Indent with three spaces.");
  expect(requests[0].raw).toContain('"effort":"high"');
});

test("exit 0 with no result, or an event of an unknown shape, is a crash", async () => {
  const at = await stage("claude");
  const path = put(join(at.root, "fake"), "#!/bin/sh\necho not json");
  const { outcome } = await at.run([], { settings: { path, args: [], env: {} } });
  expect(outcome).toEqual({ kind: "crashed", detail: "exited without a result" });

  put(path, `#!/bin/sh\necho '{"type":"assistant","message":{"content":[null]}}'; sleep 300`);
  expect((await at.run([], { settings: { path, args: [], env: {} } })).outcome.kind).toBe("crashed");
});

test("the probe tells a missing program from a missing login, and neither it nor a dry run touches anything", async () => {
  const at = await stage("claude", { standIn: true });
  const ask = (path) => probe("claude", { args: [], env: {}, path });
  const found = await ask();
  expect(found).toMatchObject({ kind: "ready", version: "2.1.358", payer: "api-key" });
  expect(describeLaunch(at.launch())).toContain(" claude ");
  expect([at.model.requests, at.has("system-agents/.local")]).toEqual([[], false]);
  expect((await ask(join(at.root, "none"))).detail).toContain("npm install -g");
  const loggedOut = put(join(at.root, "logged-out"), `#!/bin/sh\necho '{"loggedIn": false}'`);
  expect((await ask(loggedOut)).detail).toContain("not logged in");
});
