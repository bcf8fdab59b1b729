import { expect, test } from "vitest";
import { subscribe, used } from "../providers/subscription.ts";
import { report } from "../providers/through-run.ts";
import { project, REPORT, script, until } from "../support/project.ts";
import { shell, withHeaders } from "../support/scripted-model.ts";
import { addTasks, modelFor, openPage } from "./browser.ts";

test("Claude Code stops at the dollar cap, the next start offers that cap, and tasks rank by the chosen measure", async () => {
  const model = await modelFor(() => shell("ls"));
  const twice = `[ "$ROUNDS_TASK" = T-011 ] && [ ! -f "$HOME/again" ] && touch "$HOME/again" && exit 1; ${REPORT}`;
  const p = await project({ model, agents: { alice: {}, bob: script(twice) } });
  await addTasks(
    p,
    Array.from({ length: 11 }, (_, n) => ({ title: `Chore ${n + 1}`, assignee: "bob" })),
  );
  await p.ok("run");
  await p.ok("task", "add", "Never done", "--assignee", "alice");

  const { page, region, press, goTo, sees } = await openPage(p, "overview?dialog=run");
  await page.getByLabel("Budget in dollars").fill("0.02");
  await press("Start");
  await press("Watch it");
  await sees("The last run stopped: the budget of $0.02 is spent");
  await sees(/^1\d\d% of \$0\.02/);
  expect(p.events("turn-ended").at(-1).end.outcome.kind).toBe("budget");
  await page.getByRole("link", { name: "Go on" }).click();
  expect(await page.getByLabel("Budget in dollars").inputValue()).toBe("0.02");
  await press("Close");

  await goTo("Spend");
  await press("All time");
  const rows = region("By task").locator(".bars > div");
  await sees(/^The other 2$/, rows.last());
  await sees("Never done", rows.first());
  await press("Turns");
  await sees("Chore 11", rows.first());
  await sees("2 turns", rows.last());
}, 300_000);

test("a subscription shows its percentages, and its dollars as API-equivalent", async () => {
  const model = await modelFor(({ task }) => withHeaders(used(0.4, 0.21), report(task)));
  const p = await project({ model, agents: { alice: {} } });
  subscribe(p.home, p.env);
  await p.ok("run", "Work");
  const { page, sees } = await openPage(p, "spend");
  const figure = (hasText) => page.locator(".figure", { hasText });
  await sees("40%", figure("claude, five-hour limit"));
  await sees("21%", figure("claude, weekly limit"));
  await sees("API-equivalent", figure("Cost"));
}, 300_000);

test("a start is capped and parallel beside an uncommitted file, takes a further goal, and a kill loses no draft", async () => {
  const waiting = script("sleep 60");
  const p = await project({ git: true, inPlace: false, agents: { alice: waiting, bob: waiting } });
  await addTasks(p, [
    { title: "Left", assignee: "alice" },
    { title: "Right", assignee: "bob" },
  ]);
  p.write("draft.txt", "unsaved\n");
  const { page, region, press, sees } = await openPage(p, "overview?dialog=run");
  await sees("Left behind: draft.txt");
  await page.getByLabel("Budget in dollars").fill("2");
  await page.getByLabel("Turns at a time").fill("2");
  await press("Start");
  await press("Watch it");
  for (const title of ["Left", "Right"]) await sees(title, region("At work"));
  const { pid, limits } = (await p.json("status")).run;
  expect(limits.usd).toBe(2);

  await page.getByRole("link", { name: "Give a goal" }).click();
  await page.getByRole("textbox", { name: "Goal" }).fill("One more");
  await press("Start");
  await sees("A run is live already, and takes up T-003");

  await region("Team").getByText("alice", { exact: true }).click();
  await page.getByLabel("Tell alice").fill("Half a thought");
  process.kill(pid, "SIGKILL");
  await sees("A run was interrupted");
  expect(await page.getByLabel("Tell alice").inputValue()).toBe("Half a thought");
  // The next command that takes the lock ends the turns that the killed run left.
  await p.ok("cancel", "T-003");
});

test("a revision keeps its budget and its place through a question", async () => {
  const p = await project({ git: true, inPlace: false, agents: { alice: script(`date +%N > work.txt; ${REPORT}`) } });
  await p.ok("run", "Work", "--in-place");
  await p.exec("rm", ["-r", p.local("made-here"), `${p.home}/.local/state/rounds/trust`]);
  const { page, press, sees } = await openPage(p, "overview?task=T-001");
  await page.getByLabel("What to change").fill("Again");
  await page.getByLabel("Budget in dollars").fill("1.25");
  await press("Revise");
  await sees("came from elsewhere");
  // The start screen loads behind the question, with a required box that is not ticked.
  await page.getByLabel("I trust these").waitFor({ state: "attached" });
  await press("Yes");
  await until(() => p.events("turn-started").length === 2);
  expect(p.events("turn-started")[1].turn.place).toBe("in-place");
  expect((await p.json("status")).lastRun.limits.usd).toBe(1.25);
});

test("a goal whose question is closed unanswered waits on the board, and no turn starts", async () => {
  const p = await project({ git: true, inPlace: false, agents: { alice: script(`date +%N > work.txt; ${REPORT}`) } });
  await p.ok("run", "Work");
  await p.exec("rm", ["-r", p.local("made-here"), `${p.home}/.local/state/rounds/trust`]);
  const { page, region, press, sees } = await openPage(p, "overview?task=T-001");
  await page.getByLabel("What to change").fill("Again");
  await press("Revise");
  await sees("The goal is on the board as T-001");
  await press("Close", page.getByRole("dialog", { name: "Start a run" }));
  await sees("T-001 came back", region("Team"));
  expect(await p.tasks()).toMatchObject([{ id: "T-001", status: "pending" }]);
  expect(p.events("turn-started")).toHaveLength(1);
});

test("a revision keeps its goal's turns at a time, whatever ran in between", async () => {
  // Once revised, alice hands out two subtasks that never end.
  const alice = script(
    `if [ -f work.txt ]; then
      for who in bob carol; do
        rounds send --type task-create --subject "Part of $who" --set assignee=$who --set parent="$ROUNDS_TASK"
      done
    else echo one > work.txt; ${REPORT}; fi`,
  );
  const p = await project({ git: true, inPlace: false, agents: { alice } });
  const { page, region, press, sees } = await openPage(p, "overview?dialog=run");
  await page.getByRole("textbox", { name: "Goal" }).fill("Work");
  await page.getByLabel("Turns at a time").fill("2");
  await press("Start");
  await press("Watch it");
  await until(async () => p.events("turn-ended").length > 0 && !(await p.json("status")).run);
  await p.ok("run", "Other work", "--parallel", "1");
  for (const name of ["bob", "carol"]) p.agent(name, script("sleep 600"));

  await page.goto(page.url().replace(/#.*/, "#/overview?task=T-001"));
  await page.getByLabel("What to change").fill("Get help");
  await press("Revise");
  await sees("The team is revising T-001, 2 turns at a time.");
  await press("Close");
  for (const title of ["Part of bob", "Part of carol"]) await sees(title, region("At work"));
});
