import { cpSync, existsSync, symlinkSync, utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { startOrJoin } from "../../src/api/run/start-or-join.ts";
import { Failure } from "../../src/core/protocol/failure.ts";
import { askRun, sendControl, takeControlRequests } from "../../src/store/lock/control.ts";
import { LEASE_MS } from "../../src/store/lock/lease.ts";
import { liveRun, tryLock } from "../../src/store/lock/lock.ts";
import { openWorkspace } from "../../src/store/workspace.ts";
import { writeJson } from "../../src/system/files/files.ts";
import { pollFolders } from "../../src/system/files/poll.ts";
import { until } from "../support/project.ts";
import { scratch } from "../support/scratch.ts";

const workspace = () => openWorkspace(scratch({ "w/bot/journal.jsonl": "" }).at("w"));

test("a run on another host or in a container holds the lock for as long as it renews it", () => {
  const w = workspace();
  const file = w.local("lock", "1");
  writeJson(file, { pid: 2 ** 22 + 1, started: "1", namespace: "elsewhere", kind: "run" });
  expect([tryLock(w, "command").kind, liveRun(w)?.namespace]).toEqual(["busy", "elsewhere"]);
  const longAgo = new Date(Date.now() - LEASE_MS);
  utimesSync(file, longAgo, longAgo);
  expect([liveRun(w), tryLock(w, "command").kind]).toEqual([undefined, "taken"]);
});

test("a request that comes while the run is starting is kept, and its sender hears the answer", async () => {
  const w = workspace();
  const { release } = tryLock(w, "run");
  const asked = [askRun(w, { kind: "include", task: "T-002" }), askRun(w, { kind: "fold" })];
  const [include, fold] = takeControlRequests(w);
  expect(include.request).toEqual({ kind: "include", task: "T-002" });
  include.acknowledge();
  fold.acknowledge(new Failure("Not now."));
  expect(await Promise.allSettled(asked)).toMatchObject([{ value: "done" }, { reason: { message: "Not now." } }]);
  release();
});

test("a copy of a project with a live run names the original, and a link to it reaches the run", async () => {
  const w = workspace();
  const { release } = tryLock(w, "run");
  const other = scratch();
  cpSync(w.root, other.at("copy"), { recursive: true });
  symlinkSync(w.root, other.at("link"));
  const ask = (name) => askRun(openWorkspace(other.at(name)), { kind: "stop" }, 1);
  await expect(ask("copy")).rejects.toThrow(`copied while a run was live in ${w.root}`);
  expect(await ask("link")).toBe("timed-out");
  release();
});

test("a sender learns that the run ended without taking its request", async () => {
  const w = workspace();
  const { release } = tryLock(w, "run");
  const asked = askRun(w, { kind: "include", task: "T-002" });
  release();
  expect(await asked).toBe("no-run");
});

test("a request for a run that has gone does not reach the next", () => {
  const w = workspace();
  writeJson(w.local("lock", "1"), { pid: 1, started: "1", namespace: "elsewhere", kind: "run" });
  sendControl(w, { kind: "stop" });
  expect([existsSync(w.local("control")), takeControlRequests(w)]).toEqual([true, []]);
});

test("a new file is noticed without any event from the system", async () => {
  const folder = scratch();
  utimesSync(folder.path, 0, 0);
  let noticed = 0;
  const stop = pollFolders(
    () => [folder.path],
    () => noticed++,
  );
  folder.write("a.md", "");
  expect(await until(() => noticed)).toBe(1);
  stop();
});

test("a goal whose run ends before taking it in gets a run of its own", async () => {
  const w = workspace();
  const { release } = tryLock(w, "run");
  const started = startOrJoin(w, "T-002", async () => ({ kind: liveRun(w) ? "busy" : "ran" }));
  await until(() => existsSync(w.local("control")));
  release();
  expect(await started).toEqual({ kind: "ran" });
});
