import { expect, test } from "vitest";
import { messageFileName } from "../../src/core/protocol/message/file-name.ts";
import { project, REPORT, script, until } from "../support/project.ts";
import { addTasks, openPage } from "./browser.ts";

const VIEWS = ["Overview", "Board", "Graph", "Timeline", "Rooms", "Spend"];

/** T-001 is done in round 1, and T-002 in round 2. T-003 is the user's. */
async function afterARun() {
  const p = await project({
    agents: { alice: script(REPORT), bob: script(REPORT) },
    config: { checks: { a: "true", b: "true", c: "true" }, gates: [] },
  });
  await p.ok("task", "add", "Lay the base", "--assignee", "alice", "--gate", "check:a,check:b,check:c");
  await p.ok("task", "add", "Build on it", "--assignee", "user", "--depends-on", "T-001");
  await p.ok("task", "add", `Sign off ${"x".repeat(150)}`, "--assignee", "user", "--priority", "high");
  await p.rounds("run");
  await p.ok("task", "update", "T-002", "--assignee", "bob");
  await p.rounds("run");
  return p;
}

test("go back a round, and see the board as it was and what changed", async () => {
  const { page, region, sees } = await openPage(await afterARun(), "timeline");
  await sees("Build on it", region("What changed in round 2"));
  await sees("Build on it", region("Done"));

  await page.getByRole("link", { name: "Round 1", exact: true }).click();
  await sees("Lay the base", region("What changed in round 1"));
  await sees("Build on it", region("Pending"));
  expect(await region("Done").getByRole("link").count()).toBe(1);

  await page.reload();
  await region("The board after round 1").waitFor();
  await page.keyboard.press("]");
  await region("What changed in round 2").waitFor();
});

test("the keyboard alone finds a task, opens it and changes it", async () => {
  const p = await afterARun();
  const { page, press, sees } = await openPage(p);
  const focused = () =>
    page.evaluate(() => document.activeElement.getAttribute("aria-label") ?? document.activeElement.textContent);
  await page.keyboard.press("/");
  await until(async () => (await focused()) === "Find a task");
  await page.keyboard.type("OFF sign");
  await sees("1 of 3 tasks");
  for (const key of ["Escape", "j", "Enter"]) await page.keyboard.press(key);
  await page.getByRole("dialog", { name: "Sign off" }).getByText("Change or cancel it").press("Enter");
  await page.getByLabel("A note to add").fill("Tomorrow");
  await page.keyboard.press("Control+Enter");
  await sees("T-003 updated");
  await press("Save");
  await sees("Nothing has been changed");
  expect((await p.tasks())[2]).toMatchObject({ notes: "Tomorrow", assignee: "user", priority: "high" });

  await page.keyboard.press("Escape");
  await until(async () => (await focused()).startsWith("T-003"));
  await page.keyboard.press("3");
  await sees("Not drawn: 1 task with no link");
  const [first, second] = await Promise.all(
    ["Lay the base", "Build on it"].map((name) => page.getByRole("link", { name }).boundingBox()),
  );
  expect(first.x + first.width).toBeLessThan(second.x);
});

test("each view fits a phone, and the colours follow the system until they are switched", async () => {
  const phone = { viewport: { width: 360, height: 740 }, colorScheme: "dark" };
  const { page, press, goTo } = await openPage(await afterARun(), "overview", phone);
  const drawnLast = [".log li", ".task-card", ".node", ".task-card", ".message", ".bars"];
  for (const [n, view] of VIEWS.entries()) {
    await goTo(view);
    await page.locator(`.view-${view.toLowerCase()} ${drawnLast[n]}`).first().waitFor();
    expect(await page.evaluate(() => document.documentElement.scrollWidth), view).toBe(360);
  }
  await goTo("Graph");
  expect((await page.locator(".legend").boundingBox()).height).toBeLessThan(25);
  await goTo("Timeline");
  await page.locator(".verdict").nth(2).waitFor();
  const isUncovered = (mark) => {
    mark.scrollIntoView({ block: "center" });
    const { left, top, right, bottom } = mark.getBoundingClientRect();
    const [x, y] = [(left + right) / 2, (top + bottom) / 2];
    const edges = [
      [left + 2, y],
      [right - 2, y],
      [x, top + 2],
      [x, bottom - 2],
    ];
    return edges.every((point) => mark.contains(document.elementFromPoint(...point)));
  };
  for (const mark of await page.locator(".verdict").all()) expect(await mark.evaluate(isUncovered)).toBe(true);

  const red = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)));
  expect(await red()).toBeLessThan(50);
  await press("Light or dark");
  await page.reload();
  expect(await red()).toBeGreaterThan(200);
});

test("each empty view says what will be there, and a fault in the config shows until it is mended", async () => {
  const p = await project();
  const { page, goTo, sees } = await openPage(p);
  const hints = [
    "first goal",
    "The board is empty",
    "No task waits",
    "No turn has been",
    "Nothing has been said",
    "Nothing has been spent",
  ];
  for (const [n, view] of VIEWS.entries()) {
    await goTo(view);
    await sees(hints[n]);
  }
  p.config("paralel: 2");
  await sees("config.yaml:1", page.getByRole("alert"));
  p.config("parallel: 2");
  await page.getByRole("alert").waitFor({ state: "detached" });
});

test("a wide graph fits and is searched, and mail from far back is shown", async () => {
  const p = await project({ agents: { alice: script(REPORT) } });
  const tasks = Array.from({ length: 12 }, (_, n) => ({
    title: `Step ${n}.`,
    key: `s${n}`,
    depends_on: n ? [`s${n - 1}`] : [],
  }));
  await addTasks(p, tasks);
  await p.ok("send", "--as", "alice", "--to", "user", "--subject", "Long ago");
  await p.ok("task", "add", "Apart");
  for (let n = 1; n <= 70; n++)
    p.write(
      `system-agents/chatrooms/general/${messageFileName(Date.now() + n, "alice")}`,
      "---\nfrom: alice\nsubject: Chat\n---\n",
    );
  const { page, press, goTo, sees } = await openPage(p, "graph");
  await page.getByLabel("Find a task").fill("step 11");
  await sees("T-011", page.locator(".node.marked .held"));
  await press("Fit");
  await until(() => page.locator(".graph-frame").evaluate((frame) => frame.scrollWidth === frame.clientWidth));

  await goTo("Rooms");
  await sees("Long ago");
  await press("Mark these read");
  await page.getByText("from further back").waitFor({ state: "detached" });
});

test("archived tasks keep their goal, parent and round, and a blocked task is never behind Show more", async () => {
  const p = await project({ agents: { alice: script("true") } });
  await addTasks(p, [{ title: "Large", goal: "Large", assignee: "user" }]);
  await addTasks(
    p,
    Array.from({ length: 80 }, (_, n) => ({ title: `Part ${n}.`, parent: "T-001", assignee: "user" })),
  );
  await p.ok("cancel", "T-001");
  await p.ok("send", "--as", "alice", "--to", "user", "--subject", "Hello");
  await addTasks(
    p,
    Array.from({ length: 30 }, (_, n) => ({ title: `Chore ${n}`, assignee: "user" })),
  );
  await p.ok("task", "add", "Stuck", "--assignee", "alice");
  const { page, region, goTo, sees } = await openPage(p);
  await sees("Chore 0");
  await p.ok("task", "update", "T-112", "--status", "blocked", "--body", "No key");
  await sees("is blocked: No key", region("Needs you").getByRole("article").first());

  await goTo("Board");
  await page.getByLabel("Find a task").fill("Part 0. T-002");
  await page.getByRole("link", { name: "Look in the archive too" }).click();
  await sees("1 of 112 tasks");
  await page.getByLabel("Find a task").fill("");
  await page.getByLabel("Goal").selectOption("T-001");
  await sees("81 of 112 tasks");

  await page.evaluate(() => location.assign("#/timeline?round=1&task=T-001"));
  await sees("Subtasks");
  expect(await page.getByRole("dialog").locator(".facts a.ref").count()).toBe(80);
  await page.keyboard.press("Escape");
  await sees("Large", region("What changed in round 1"));
  await sees("Show more (102 left)", region("What changed in round 1"));
});
