import { expect, test } from "vitest";
import { world } from "./world.ts";

test.each([
  ["alice", { to: "bob" }, "bob", "bob"],
  ["alice", { to: "bob", cc: "solo" }, "bob solo", "bob"],
  ["alice", { mentions: "solo" }, "bob lead solo", "solo"],
  ["alice", {}, "bob lead solo", ""],
  ["alice", { to: "alice" }, "", ""],
  ["alice", { room: "alice-solo" }, "solo", "solo"],
  ["alice", { room: "team-lead" }, "bob lead", ""],
  ["alice", { type: "turn-end" }, "bob", ""],
  ["alice", { type: "task-create" }, "", ""],
  ["user", {}, "alice bob lead solo", "lead"],
  ["user", { to: "recruiter" }, "recruiter", "recruiter"],
])("from %s, %j is shown to [%s] and wakes [%s]", (from, fields, unread, wakes) => {
  const w = world().must(from, fields);
  const mail = w.state.mail.get(w.file) ?? { unread: [], wakes: [] };
  expect([mail.unread.toSorted().join(" "), mail.wakes.join(" ")]).toEqual([unread, wakes]);
});

test.each([
  [{ a: {}, b: {}, recruiter: {} }, "general", ["a", "b"]],
  [{ recruiter: {} }, "general", ["recruiter"]],
  [{ top: {}, mid: { reports_to: "top" }, low: { reports_to: "mid" } }, "general", ["top"]],
  [{ top: {}, mid: { reports_to: "top" }, low: { reports_to: "mid" } }, "team-mid", ["mid"]],
])("in the team %j, the user's word to all in %s wakes %j", (agents, room, wakes) => {
  const w = world(agents).must("user", { room });
  expect(w.state.mail.get(w.file).wakes).toEqual(wakes);
});

test("a question is open until a reply names it", () => {
  const w = world().must("alice", { to: "bob", subject: "Which port?" });
  const question = w.file;
  w.must("alice", { subject: "Anyone there?" }).must("bob", { to: "alice", subject: "Busy" });
  expect([...w.state.questions.keys()]).toEqual([question]);
  expect(w.brief("bob")).toContain(`alice asks "Which port?" Answer with \`reply_to\` ${question}`);
  expect(w.brief("alice")).toContain('You asked bob "Which port?" No answer yet.');

  w.must("bob", { subject: "8080", reply_to: question.split("/")[1] });
  expect(w.state.mail.get(w.file).wakes).toEqual(["alice"]);
  expect(w.brief("bob")).not.toContain("Open questions");
});
