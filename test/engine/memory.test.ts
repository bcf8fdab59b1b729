import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { script } from "../support/project.ts";
import { endTurn, write } from "../support/scripted-model.ts";
import { team } from "./team.ts";

/** Each turn changes a file and leaves a checkpoint, and the task stays open. */
const plods = ({ step, round }, p) =>
  step === 0 ? write(p.at(`${round}.txt`), "x") : endTurn({ summary: "on", checkpoint: `I owe bob ${round}` });

const round = (p) => p.rounds("run", "--rounds", "1");
const opening = (p) => p.model.requests.findLast(({ step }) => step === 0);
const remembers = (p) => opening(p).raw.includes("# Round 1,");
const loseSessions = (p) => rmSync(join(p.home, ".claude", "projects"), { recursive: true });

test.each([
  ["auto", true],
  ["preserve", true],
  ["fresh", false],
])("session: %s; the checkpoint opens the next briefing, which lists the notes", async (session, resumes) => {
  const p = await team({ agents: { alice: { session } }, standIn: plods });
  await round(p);
  expect(p.read("system-agents/agents/alice/checkpoint.md")).toContain("I owe bob 1");
  p.write("system-agents/agents/alice/knowhow/deploys.md", "Never on Fridays.");
  await round(p);
  expect(opening(p).briefing).toMatch(/^# Round 2[^\n]*\n\n## Your checkpoint\n+(> )?I owe bob 1.*deploys\.md/s);
  expect(remembers(p)).toBe(resumes);
});

test("a lost session falls back once to the checkpoint, and says so", async () => {
  const p = await team({ standIn: plods });
  await round(p);
  loseSessions(p);
  expect((await round(p)).stdout).toContain("alice's session is lost");
  expect(opening(p).briefing).toMatch(/I owe bob 1.*could not be resumed/s);
  expect(p.ends()).toMatchObject([{ ended: true }, { ended: true, spend: { turns: 1, unpriced: 0 } }]);
});

test("preserve refuses to go on without its session", async () => {
  const p = await team({ agents: { alice: { session: "preserve" } }, standIn: plods });
  await round(p);
  loseSessions(p);
  expect(await round(p)).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("rounds agent reset alice") });
  expect(p.model.requests).toHaveLength(2);
});

test.each(["auto", "preserve"])(
  "with session: %s, a role changed during a run holds in the next turn",
  async (session) => {
    const p = await team({
      agents: { alice: { session } },
      standIn(asked, p) {
        p.agent("alice", { session, model: "claude-sonnet-4-5", text: "You write only haiku." });
        return plods(asked, p);
      },
    });
    await p.ok("run", "--rounds", "2");
    expect(JSON.stringify(opening(p).body.system)).toContain("only haiku");
    expect(opening(p).body.model).toContain("sonnet");
  },
);

test("a turn that was cut off is retried with its mail, its changes and what it had sent", async () => {
  const first = "touch half.txt; rounds send --subject 'Half way'; exit 1";
  const p = await team({
    agents: { alice: script(`cat > "$HOME/brief"; [ -e half.txt ] || { ${first}; }`) },
    git: true,
  });
  await p.ok("send", "--to", "alice", "--subject", "Mind the footer");
  await p.ok("run", "--rounds", "2");
  expect(p.read("../home/brief")).toMatch(/cut off.*half\.txt.*Half way.*Mind the footer/s);
  await p.rounds("run", "--rounds", "1");
  expect(p.read("../home/brief")).not.toMatch(/cut off|Mind the footer/);
});

test("a retry that finds the work already done costs no attempt", async () => {
  const p = await team({ agents: { alice: script('[ -e half.txt ] || { touch half.txt; kill -9 "$PPID"; }') } });
  await p.rounds("run");
  await p.ok("run", "--rounds", "1");
  expect(await p.agentStatus("alice")).toMatchObject({ state: "due" });
});
