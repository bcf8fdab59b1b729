import { expect, onTestFinished, test } from "vitest";
import { trackLive } from "../../../src/api/run/live.ts";
import { openWorkspace } from "../../../src/store/workspace.ts";
import { project } from "../../support/project.ts";

test.for([
  [{ kind: "held", holds: { alice: { kind: "stopped" } } }, { holds: { alice: { kind: "stopped" } } }],
  [{ kind: "waiting", for: "user" }, { waitsFor: "user" }],
  [{ kind: "bot-busy", busy: true, label: "setup" }, { botBusy: ["setup"] }],
  [{ kind: "terms", provider: "claude", payer: "key", limits: { usd: 2 } }, { limits: { usd: 2 } }],
])("other processes can read %o as soon as the run has emitted it", async ([event, shown]) => {
  const p = await project();
  const tracker = trackLive(openWorkspace(p.workspace));
  onTestFinished(tracker.close);
  tracker.hear(event);
  expect(JSON.parse(p.read(p.local("live.json")))).toMatchObject(shown);
});
