import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { emptyState } from "../../../src/core/board/state.ts";
import { loadState } from "../../../src/store/journal/history.ts";
import { writeReplicaState } from "../../../src/store/journal/replica-state.ts";
import { JOURNAL, MIRROR, openWorkspace } from "../../../src/store/workspace.ts";
import { project } from "../../support/project.ts";

async function withTask() {
  const p = await project({ agents: { alice: {} } });
  await p.ok("task", "add", "Greet", "--assignee", "alice");
  return { p, workspace: openWorkspace(p.workspace) };
}

test("a replica answers from its state, and refuses what needs a journal", async () => {
  const { p, workspace } = await withTask();
  writeReplicaState(workspace, loadState(workspace).state);
  for (const path of [workspace.path(JOURNAL), workspace.local(MIRROR)]) rmSync(path);
  const rounds = (line) => p.start(line.split(" "), { env: { ROUNDS_WORKSPACE: p.workspace } });

  for (const line of ["board --all", "task show T-001"])
    expect(await rounds(line)).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("Greet") });
  for (const line of ["status", "log"]) expect(await rounds(line)).toMatchObject({ exitCode: 0, stderr: "" });
  for (const line of ["verify", "diff", "bot", "journal"])
    expect((await rounds(line)).stderr).toContain("replica of the workspace, which has no journal");
});

test("a replica's state counts for nothing beside a journal", async () => {
  const { p, workspace } = await withTask();
  writeReplicaState(workspace, emptyState());
  expect(await p.tasks()).toMatchObject([{ title: "Greet" }]);
});
