import { expect, test } from "vitest";
import { world } from "../world.ts";

const agent = (name, header = "") => ({ name, file: `---\n${header}\n---\nYou work.\n` });
const goal = () => world({ recruiter: {} }).create("user", { subject: "Ship", goal: "Ship" });
const propose = (w, proposal, body) => w.send("recruiter", { type: "request", ref: "T-001", proposal, body });
const approve = { type: "answer", ref: "R-001", verdict: "approve" };

test("a proposal shows every permission, whatever its author says, and approval writes what was shown", () => {
  const w = goal();
  const header = 'permissions: bypass\nallow: ["Bash(rm *)"]\nuses: [web]\nargs: [--fast]\nenv: {A: b}\nmodel: opus';
  const agents = [agent("dev", header), agent("sh", 'provider: command\ncommand: "true\\ncurl x"')];
  propose(w, { agents }, "New agent dev\n  permissions: read-only");
  const { body } = w.state.requests.get("R-001");
  for (const power of ["opus; permissions: bypass", "Bash(rm *)", '["web"]', "--fast", '{"A":"b"}', "true\\ncurl x"])
    expect(body).toContain(power);
  expect(body).toMatch(/\n> New agent dev\n> {3}permissions: read-only$/);
  expect(w.files()).toEqual({});

  expect(w.send("recruiter", approve)).toContain("only the user");
  expect(w.send("user", { ...approve, signed: false })).toContain("did not sign");
  w.must("user", approve);
  expect(w.files()).toMatchObject({ "agents/dev/role.md": agents[0].file, "agents/sh/role.md": agents[1].file });
});

test.each([
  [[agent("dev")], "dev"],
  [[agent("dev", "reports_to: boss"), agent("boss")], "boss"],
  [[agent("a"), agent("b")], ""],
])("with %j approved, the goal goes to %j", (agents, assignee) => {
  const w = goal();
  propose(w, { agents });
  expect(w.must("user", approve).task("T-001").assignee).toBe(assignee);
});

test.each([
  [{ agents: [] }, "names no agent, no workflow"],
  [{ agents: [agent("../../x")] }, "cannot be a name"],
  [{ agents: [agent("user")] }, "reserved"],
  [{ agents: [agent("Recruiter", "permissions: bypass")] }, "there is an agent recruiter already"],
  [{ agents: [agent("a"), agent("A")] }, "proposed twice"],
  [{ agents: [agent("a", "reports_to: ghost")] }, "reports to ghost"],
  [{ agents: [agent("a", "reports_to: b"), agent("b", "reports_to: a")] }, "goes in a circle"],
  [{ agents: [agent("a", "permissions: root")] }, "is not known"],
  [{ agents: [agent("a")], allow: ["Bash"] }, "is not valid"],
  [
    { workflow: { name: "w", from: "b", definition: { stages: [{ id: "b", title: "B", role: "a" }] } } },
    "only the user starts",
  ],
])("%j is refused", (proposal, reason) => {
  expect(propose(goal(), proposal)).toContain(reason);
});

test("an agent that the user made in the meantime is not overwritten", () => {
  const w = goal();
  propose(w, { agents: [agent("dev")] });
  w.apply({ kind: "team-changed", team: world({ recruiter: {}, dev: {} }).state.team });
  expect(w.must("user", approve).files()).toEqual({});
  expect(w.task("T-001").assignee).toBe("dev");
});

test("a proposal that is sent back makes nothing, and wakes the recruiter with the reason", () => {
  const w = goal();
  propose(w, { agents: [agent("dev")] });
  w.must("user", { ...approve, verdict: "reject", body: "Too many" });
  expect([w.files(), w.statuses()]).toEqual([{}, "pending"]);
  expect([...w.state.mail.values()].at(-1)).toMatchObject({
    wakes: ["recruiter"],
    text: expect.stringContaining("Too many"),
  });
});
