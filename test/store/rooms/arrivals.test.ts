import { closeSync, openSync, utimesSync, writeSync } from "node:fs";
import { afterEach, expect, test, vi } from "vitest";
import { emptyState } from "../../../src/core/board/state.ts";
import { Arrivals } from "../../../src/store/rooms/arrivals.ts";
import { openWorkspace } from "../../../src/store/workspace.ts";
import { project } from "../../support/project.ts";

afterEach(() => vi.useRealTimers());

test.runIf(process.platform === "linux").each([
  ["closed before the command began", -20, false, 1],
  ["still open", -20, true, 0],
  ["written since the command began", 20, false, 0],
])("a file by hand that is %s", async (_, written, isOpen, taken) => {
  const p = await project();
  const path = p.at("system-agents/chatrooms/general/note.md");
  const fd = openSync(path, "w");
  writeSync(fd, "---\nfrom: user\nto: all\nsubject: Hello\n---\nThe first half");
  if (!isOpen) closeSync(fd);
  const at = new Date(performance.timeOrigin + written);
  utimesSync(path, at, at);
  vi.setSystemTime(performance.timeOrigin + 50);
  expect(new Arrivals(openWorkspace(p.workspace)).scan(emptyState()).posted).toHaveLength(taken);
  if (isOpen) closeSync(fd);
});
