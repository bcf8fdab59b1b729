import { expect, test } from "vitest";
import { project, script } from "../support/project.ts";
import { openPage } from "./browser.ts";

const BLOCK = 'rounds send --type task-update --ref "$ROUNDS_TASK" --subject Stuck --set status=blocked --body Help';

async function blockedGoal(...flags) {
  const p = await project({ git: true, inPlace: false, agents: { alice: script(`echo half > work.txt; ${BLOCK}`) } });
  await p.rounds("run", "Work", ...flags);
  return p;
}

test("the start screen says that work which began in the project's folder goes on there", async () => {
  const { region, sees } = await openPage(await blockedGoal("--in-place"), "overview?dialog=run");
  await sees(/T-001: In the project's folder.*Other work: On a new branch/s, region("What it starts with"));
});

test("the start screen says that work which began on a branch stays there", async () => {
  const { page, region, sees } = await openPage(await blockedGoal(), "overview?dialog=run");
  await page.getByLabel("Work in the project's folder").check();
  await sees(/T-001: Still on a branch.*Other work: In the project's folder/s, region("What it starts with"));
});

test("a card, its sheet and a second tab share one draft, and sending it empties them all", async () => {
  const { page, server, press } = await openPage(await blockedGoal());
  const other = await page.context().newPage();
  await other.goto(`${server.url}#/rooms`);
  const holds = (box, text) => expect.poll(() => box.inputValue(), { timeout: 60_000 }).toBe(text);
  await page.getByLabel("What to do differently").fill("Use");
  await page.getByRole("article").getByRole("link", { name: "T-001" }).click();
  await page.getByRole("dialog").getByLabel("What to do differently").fill("Use the helper");
  await press("Close");
  await holds(page.locator("main").getByLabel("What to do differently"), "Use the helper");

  await other.getByLabel("Message", { exact: true }).fill("Hello");
  await page.goto(`${server.url}#/rooms`);
  await holds(page.getByLabel("Message", { exact: true }), "Hello");
  await page.getByLabel("Message", { exact: true }).fill("Hello again");
  await holds(other.getByLabel("Message", { exact: true }), "Hello again");
  await press("Send");
  await holds(other.getByLabel("Message", { exact: true }), "");
});

test("a sheet that covers the page says when the connection is lost", async () => {
  const { page, server, sees } = await openPage(await blockedGoal(), "overview?task=T-001");
  await sees("is blocked", page.getByRole("dialog"));
  server.child.kill();
  await sees("The connection is lost", page.getByRole("dialog"));
});
