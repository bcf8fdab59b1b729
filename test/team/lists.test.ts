import { expect, test } from "vitest";
import { act } from "../../src/api/messages/act.ts";
import { filteredTasks } from "../../src/api/queries/board-filter.ts";
import { loadState } from "../../src/store/journal/history.ts";
import { openWorkspace } from "../../src/store/workspace.ts";
import { project } from "../support/project.ts";

test("the board filters by assignee, status and goal", async () => {
  const p = await project({ agents: { alice: {}, bob: {} } });
  const workspace = openWorkspace(p.workspace);
  const user = { name: "user", vouched: true };
  const add = (subject, fields) => act(workspace, user, { type: "task-create", subject, ...fields });
  await add("Dark mode", { goal: "Dark mode", assignee: "alice" });
  await add("Colours", { parent: "T-001", assignee: "bob" });
  await add("Chore", {});
  await add("Dropped", { parent: "T-002", assignee: "bob" });
  await act(workspace, user, { type: "task-update", ref: "T-004", subject: "No", status: "cancelled" });
  const ids = (filter) => filteredTasks(workspace, loadState(workspace).state, filter).map(({ id }) => Number(id[4]));

  expect(ids({ assignee: ["@Bob"] })).toEqual([2, 4]);
  expect(ids({ assignee: ["bob"], status: ["open"] })).toEqual([2]);
  expect(ids({ assignee: ["alice,none"] })).toEqual([1, 3]);
  expect(ids({ status: ["done", "Canceled"] })).toEqual([4]);
  expect(ids({ goal: "t-1" })).toEqual([1, 2, 4]);
  expect(ids({ goal: "dark" })).toEqual([1, 2, 4]);
  expect(() => ids({ assignee: ["alise"] })).toThrow('Did you mean "alice"?');
  expect(() => ids({ status: ["blockd"] })).toThrow('Did you mean "blocked"?');
  expect(await p.ok("board", "--status", "blocked")).toBe("No task matches.");
});

test("the inbox lists a question, read or not, until the command that it gives has answered it", async () => {
  const p = await project({ agents: { alice: {} } });
  await p.ok("send", "--as", "alice", "--to", "user", "--subject", "Which port?");
  await p.ok("inbox");
  const [, command] = /No unread mail.*alice asks user: Which port\?\n +(rounds send .*)/s.exec(await p.ok("inbox"));
  await p.exec("sh", ["-c", command]);
  expect(await p.ok("inbox", "--questions")).toBe("No open questions.");
});
