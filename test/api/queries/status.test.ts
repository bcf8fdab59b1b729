import { expect, test } from "vitest";
import { team } from "../../engine/team.ts";
import { script, until } from "../../support/project.ts";
import { hang, shell } from "../../support/scripted-model.ts";

test("each agent shows its model, state, task, activity and spend, and a quiet one is stuck", async () => {
  const p = await team({
    agents: { alice: { model: "opus", effort: "high" }, bob: {}, carol: {} },
    model: ({ step }) => (step === 0 ? shell("ls") : hang()),
  });
  await p.ok("task", "add", "Later", "--assignee", "bob", "--depends-on", "T-001");
  p.start(["run"]);
  await until(async () => (await p.agentStatus("alice")).reason === "Bash ls");
  const status = await p.ok("status");
  expect(status).toMatch(/A run is live .*1 turn, at least \$0.*of \$25/);
  expect(status).toMatch(/alice +claude opus high +active +T-001 +\S+ ago +at least \$\S+ +Bash ls/);
  expect(status).toMatch(/bob +claude +waiting +T-002 +T-002 .*T-001/);
  expect(status).toMatch(/carol +claude +idle/);

  const later = { NODE_OPTIONS: "--import=data:text/javascript,Date.now=()=>+new(Date)+301000" };
  expect((await p.start(["status"], { env: later })).stdout).toMatch(/alice is stuck. Next: rounds log 1-alice-/);
});

test("a turn without progress makes its agent stuck, and a question comes first with its command", async () => {
  const agents = { alice: script("true"), bob: script("rounds send --type request --subject 'Which port?'") };
  const p = await team({ agents, tasks: ["alice", "bob"] });
  await p.ok("run", "--rounds", "1");
  expect(await p.ok("status")).toMatch(
    /^Needs you\n {2}bob asks \(T-002\): Which port\?\n {4}rounds answer R-001 .*alice is stuck. Next: rounds log alice/s,
  );
});
