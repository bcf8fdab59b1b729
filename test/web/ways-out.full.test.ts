// Where a command's message names a flag or another command, the page names its own control.
import { expect, test } from "vitest";
import { project, REPORT, script, until } from "../support/project.ts";
import { openPage } from "./browser.ts";

const FOR_A_TERMINAL = /--[a-z]|rounds [a-z]+|same command/;
const alice = script(`date +%N > work.txt; ${REPORT}`);
const onBranches = (more = {}) => project({ git: true, inPlace: false, agents: { alice }, ...more });

async function startGoal(p) {
  const opened = await openPage(p, "overview?dialog=run");
  await opened.page.getByRole("textbox", { name: "Goal" }).fill("Work");
  await opened.sees("Limits", opened.region("What it starts with"));
  return { ...opened, dialog: opened.page.getByRole("dialog") };
}

test.each([
  ["Take my uncommitted changes along", { checks: { test: "cat new.txt" } }],
  ["Work in the project's folder", { setup: "false" }],
])("a start that a worktree stops names “%s”, which mends it", async (label, config) => {
  const p = await onBranches({ config });
  p.write("new.txt", "");
  const { page, dialog, press, sees } = await startGoal(p);
  await press("Start");
  await sees(`tick “${label}”`, dialog);
  await sees(`tick “${label}”`, page.locator(".run-line"));
  expect(await page.locator("body").innerText()).not.toMatch(FOR_A_TERMINAL);
  await page.getByLabel(label).check();
  await press("Start");
  await press("Watch it");
  await sees("The last run finished");
  expect(await p.tasks()).toMatchObject([{ status: "done" }]);
});

test("a No to a workspace from elsewhere names the box that confirms it", async () => {
  const p = await onBranches();
  await p.ok("run", "Work");
  await p.exec("rm", ["-r", p.local("made-here"), `${p.home}/.local/state/rounds/trust`]);
  const { page, press, sees } = await openPage(p, "overview?task=T-001");
  await page.getByLabel("What to change").fill("Again");
  await press("Revise");
  await press("No");
  const dialog = page.getByRole("dialog", { name: "Start a run" });
  await sees("tick “I trust these”", dialog);
  expect(await dialog.getByRole("alert").innerText()).not.toContain("--yes");
  await page.getByLabel("I trust these").check();
  await press("Start");
  await until(() => p.events("turn-started").length === 2);
});

test("a budget for a run that went live meanwhile is refused in the page's words", async () => {
  const p = await onBranches({ agents: { alice: script("sleep 600") } });
  const { page, dialog, press, sees } = await startGoal(p);
  await page.getByLabel("Budget in dollars").fill("2");
  await p.ok("run", "Other work", "--detach");
  await press("Start");
  await sees("press Give a goal", dialog);
  expect(await dialog.innerText()).not.toMatch(FOR_A_TERMINAL);

  await press("Close");
  await page.getByRole("link", { name: "Give a goal" }).click();
  await press("Start");
  await sees("takes up T-002");
});

test("a start with nothing to do points to Run", async () => {
  const { page, press, sees } = await openPage(await onBranches(), "overview?dialog=run");
  await press("Start");
  await sees("press Run and type a goal");
  expect(await page.getByRole("dialog").innerText()).not.toMatch(FOR_A_TERMINAL);
});

test("a landing over uncommitted changes says to press Land again, and offers no revision", async () => {
  const p = await onBranches({ files: { "work.txt": "old\n" } });
  await p.ok("run", "Work");
  await p.git("commit", "-qm", "Moved on", "--allow-empty");
  p.write("work.txt", "mine\n");
  const { region, press, sees } = await openPage(p, "overview?task=T-001");
  await press("Land on main");
  await sees(/press Land again.*git stash push -- work\.txt/s, region("Deliver"));
  expect(await region("Deliver").innerText()).not.toMatch(/rounds land|Revise/);
});

test("a check that fails on the merge names the box that has an agent fix it", async () => {
  const p = await onBranches({ config: { checks: { test: "! test -f work.txt -a -f mine.txt" } } });
  await p.ok("run", "Work");
  p.write("mine.txt", "");
  await p.git("add", "mine.txt");
  await p.git("commit", "-qm", "Mine");
  const { region, press, sees } = await openPage(p, "overview?task=T-001");
  await press("Land on main");
  await sees(/check:test fails on the merge.*tick “Merge main into it first”/s, region("Deliver"));
  expect(await region("Deliver").innerText()).not.toContain("rounds revise");
});

test("a benched agent's task offers Wake and Assign, in its sheet too", async () => {
  const p = await onBranches({ agents: { alice, bob: alice } });
  await p.ok("task", "add", "Work", "--assignee", "alice");
  await p.ok("agent", "bench", "alice");
  const { page, press, sees } = await openPage(p, "overview?task=T-001");
  const sheet = page.getByRole("dialog");
  await sees("Assign", sheet.getByRole("article"));
  expect(await page.locator("body").innerText()).not.toMatch(FOR_A_TERMINAL);
  await press("Wake alice", sheet);
  await sheet.getByRole("article").waitFor({ state: "detached" });
});
