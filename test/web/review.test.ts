import { existsSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { project, REPORT, script, until } from "../support/project.ts";
import { dashboard } from "./dashboard.ts";

const WRITER = script(`echo one > work.txt; ${REPORT}`);

test("a live turn's edits are shown without being stored, and a dropped goal keeps its commits", async () => {
  const alice = script(
    `echo two >> kept.txt; echo draft > new.txt; until [ -f "$HOME/go" ]; do sleep 0.1; done; rm new.txt; ${REPORT}`,
  );
  const p = await project({ git: true, inPlace: false, agents: { alice }, files: { "kept.txt": "one\n" } });
  const page = await dashboard(p);
  onTestFinished(() => p.rounds("stop"));
  await page.act("start", { fields: { goal: "Work" }, answers: [] });
  const { id } = await until(() => p.events("turn-started")[0]?.turn);
  await until(async () => (await page.read("liveDiff", { id })).files[1]?.added);
  expect((await page.read("liveDiff", { id })).files).toMatchObject([
    { path: "kept.txt", hunks: [{ lines: [" one", "+two"] }] },
    { path: "new.txt", notes: ["new"], hunks: [{ lines: ["+draft"] }] },
  ]);
  const blob = (await p.exec("git", ["hash-object", "--stdin"], { input: "draft\n" })).stdout;
  expect((await p.exec("git", ["cat-file", "-e", blob])).exitCode).not.toBe(0);

  p.write("../home/go", "");
  await until(async () => (await page.read("waiting")).length > 0 && !(await page.read("status")).run);
  const kept = await page.act("drop", (await page.read("change", { id: "T-001" })).offer);
  expect(await page.read("waiting")).toEqual([]);
  expect(await p.git("show", `${kept}:kept.txt`)).toBe("one\ntwo");
  expect(p.read("kept.txt")).toBe("one\n");
});

test("a goal that was done in place is located, and committed as it was shown", async () => {
  const p = await project({ git: true, agents: { alice: WRITER } });
  await p.ok("run", "Work");
  const page = await dashboard(p);
  expect((await page.read("review", { id: "T-001" })).where).toContain("in the project's folder");
  const { offer } = await page.read("change", { id: "T-001" });
  await expect(page.act("commit", { ...offer, tip: "0" })).rejects.toThrow("has changed since it was shown");
  await page.act("commit", offer);
  expect(await p.git("show", "HEAD:work.txt")).toBe("one");
});

test("a start screen that is out of date starts nothing, and posts no goal", async () => {
  const p = await project({ git: true, inPlace: false, agents: { alice: WRITER } });
  const page = await dashboard(p);
  const { shown } = await page.read("startScreen");
  p.config({ setup: "touch more.txt" });
  await expect(page.act("start", { fields: { goal: "Work" }, shown, answers: [] })).rejects.toThrow("Look at it again");
  expect(await p.tasks()).toEqual([]);
  expect(existsSync(p.at("more.txt"))).toBe(false);
});
