import { expect, test } from "vitest";
import { checkedChanges } from "../../src/api/team/config-proposal.ts";
import { openWorkspace } from "../../src/store/workspace.ts";
import { world } from "../core/board/world.ts";
import { roundsWith } from "../support/pooled.ts";
import { project } from "../support/project.ts";
import { scratch } from "../support/scratch.ts";

const CONFIG = "system-agents/bot/config.yaml";

test("a lead's session proposes settings, and only the user's approval writes them, into the config as it is then", async () => {
  const p = await project({ agents: { lead: {}, bob: {} }, config: "# Mine\nchecks:\n  lint: make lint\n" });
  const args = ["config", "set", "checks.test=npm test", "goal_gates=review:Bob"];
  const asLead = (...more) => roundsWith(p, { env: { ROUNDS_AGENT: "lead" } }, ...args, ...more);
  expect((await asLead("--yes")).stderr).toContain("Only the user can");
  expect((await asLead()).stdout).toMatch(/Setting checks.test: "npm test".*\["review:bob"\].*rounds approve R-001/s);
  expect(p.read(CONFIG)).not.toContain("npm test");
  p.write(CONFIG, `${p.read(CONFIG)}parallel: 2\n`);
  await p.ok("approve", "R-001");
  expect(p.read(CONFIG)).toMatch(/# Mine.*lint: make lint\n {2}test: npm test\nparallel: 2.*review:bob/s);
});

test.each([
  [
    { checks: { "Test.Unit": "make" }, parallel: "2" },
    { "checks.test.unit": "make", parallel: 2 },
  ],
  [
    { "limits.turn_timeout": "1h", copy: ".env, a" },
    { "limits.turn_timeout": "1h", copy: [".env", "a"] },
  ],
  [{ setpu: "make" }, /Did you mean "setup"/],
  [{ gates: "check:none" }, /not configured/],
  [{ "sandbox.domains": "a.example" }, { "sandbox.domains": ["a.example"] }],
])("the changes %j are read as %j", (given, read) => {
  const check = () => checkedChanges(openWorkspace(scratch({ "w/bot/config.yaml": "" }).at("w")), given);
  if (read instanceof RegExp) expect(check).toThrow(read);
  else expect(check()).toEqual(read);
});

test("the recruiter's checks and gates come with its team, and its reasons reach whoever gets the goal", () => {
  const w = world({ recruiter: {} }).create("user", { subject: "Ship", goal: "Ship" });
  const propose = (names) => {
    const proposal = { agents: names.map((name) => ({ name, file: "Hi" })), config: { goal_gates: ["review:qa"] } };
    return w.send("recruiter", { type: "request", ref: "T-001", body: "The API is generated", proposal });
  };
  expect([propose(["dev"]), propose(["dev", "qa"])]).toEqual([expect.stringContaining('no agent "qa"'), undefined]);
  w.must("user", { type: "answer", ref: "R-001", verdict: "approve" });
  expect(w.task("T-001").assignee).toBe("dev");
  expect(w.brief("dev", { task: "T-001" })).toContain("> The API is generated");
});
