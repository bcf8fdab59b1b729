import { expect, test } from "vitest";
import { project, REPORT, script, until } from "../support/project.ts";
import { openPage } from "./browser.ts";

/** A finished goal that waits on its branch, open on its report. A revision writes `both`. */
async function finishedGoal() {
  const alice = script(
    `if grep -q theirs work.txt; then echo both; else echo theirs; fi > next; mv next work.txt; ${REPORT}`,
  );
  const p = await project({
    git: true,
    inPlace: false,
    agents: { alice },
    files: { "work.txt": "old\n", "notes.txt": "" },
  });
  await p.ok("run", "Work");
  return { p, ...(await openPage(p, "overview?task=T-001")) };
}

test("a landing that conflicts is resolved by an agent, from the page", async () => {
  const { p, page, region, press, sees } = await finishedGoal();
  await sees("Land on main");
  p.write("work.txt", "mine\n");
  await p.git("commit", "-qm", "Mine", "work.txt");
  await page.getByRole("button", { name: "Land on main" }).press("Enter");
  await sees("conflicts with main in work.txt", region("Deliver"));
  expect(await page.evaluate(() => document.activeElement.textContent)).toBe("Land on main");
  await sees("tick “Merge main into it first”", region("Deliver"));
  expect(await region("Deliver").innerText()).not.toMatch(/rounds (land|revise)/);
  await page.getByLabel("Merge main into it first").check();
  await press("Revise");
  await until(async () => p.events("turn-ended").length === 2 && !(await p.json("status")).run);
  await page.reload();
  await press("Land on main");
  await sees("The work is landed");
  expect(p.read("work.txt")).toBe("both\n");
});

test("a revision beside uncommitted changes asks nothing, as its branch cannot take them", async () => {
  const { p, page, press, sees } = await finishedGoal();
  p.write("notes.txt", "unsaved\n");
  await page.getByLabel("What to change").fill("Again");
  await press("Revise");
  await sees("both", page.getByRole("group", { name: "work.txt" }));
  expect(p.read("notes.txt")).toBe("unsaved\n");
});

test("after a revision, Land is offered only once the new commits are shown", async () => {
  const { p, page, region, press, sees } = await finishedGoal();
  await sees("Land on main");
  let release = () => {};
  const held = new Promise<void>((resolve) => {
    release = resolve;
  });
  await page.route("**/api/change?*", (route) => held.then(() => route.continue()));
  await p.ok("revise", "T-001", "Again");
  await sees("Revision 1");
  await sees("The work waits on the branch", region("Deliver"));
  await page.getByText("Land on main").waitFor({ state: "detached" });
  release();
  await press("Land on main");
  await sees("The work is landed");
  expect(p.read("work.txt")).toBe("both\n");
});

test("a dropped goal names the branch that keeps it, and can still be landed", async () => {
  const { p, page, region, press, sees } = await finishedGoal();
  page.on("dialog", (question) => question.accept());
  await press("Drop");
  await sees("You dropped this work", region("Deliver"));
  await page.reload();
  await sees(await p.git("branch", "--list", "dropped/*", "--format=%(refname:short)"), region("Deliver"));
  await press("Land on main");
  await sees("The work is landed");
  expect(p.read("work.txt")).toBe("theirs\n");
});
