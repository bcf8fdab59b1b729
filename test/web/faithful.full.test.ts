import { expect, test } from "vitest";
import { project, REPORT, script, until } from "../support/project.ts";
import { openPage } from "./browser.ts";
import { dashboard } from "./dashboard.ts";

const ask = (p, subject, ...more) => p.ok("send", "--as", "alice", "--type", "request", "--subject", subject, ...more);

test("text is shown as it was written, and a second click approves nothing unread", async () => {
  const alice = script(`echo "src/__init__.py"; echo "# 3 passed"; ${REPORT}`);
  const p = await project({ agents: { alice } });
  for (const title of ["One", "Two"]) await p.ok("task", "add", title, "--assignee", "alice", "--gate", "approval");
  await p.rounds("run");
  const { page, region, press, goTo, sees } = await openPage(p);
  const need = (name) => page.getByRole("article", { name });

  await sees("only recorded in a git project", need("approval T-002"));
  await sees("Done in the last run");
  const { x, y } = await need("approval T-001").getByRole("button", { name: "Approve" }).boundingBox();
  await page.mouse.click(x + 5, y + 5);
  await page.waitForFunction(() => {
    if (document.querySelector('[aria-label="approval T-001"]')) return false;
    document.querySelector('[aria-label="approval T-002"] button').click();
    return true;
  });
  await ask(p, "Which?", "--body", "1. a\n2. b\n5. C:\\dir\\_x and src/__init__.py");
  await sees("C:\\dir\\_x and src/__init__.py", need("question R-001"));
  expect((await p.tasks()).map(({ status }) => status)).toEqual(["done", "in-review"]);
  expect(
    await need("question R-001")
      .locator("li")
      .evaluateAll((all) => all.map(({ value }) => value)),
  ).toEqual([1, 2, 5]);

  const code = "Keep &nbsp; and on[0](event) in src/*.ts, lib/*.ts, a/**/b and c/**/d";
  await ask(p, "Code?", "--body", code);
  await sees(code, need("question R-002"));
  await p.ok("answer", "R-002", "Yes");
  await need("question R-002").waitFor({ state: "detached" });

  await page.getByLabel("Your answer").fill("   ");
  await press("Answer");
  await sees("Spaces alone say nothing");
  expect((await p.rounds("answer", "R-001", " ")).exitCode).not.toBe(0);

  await page.getByRole("link", { name: "Add a task" }).click();
  await page.getByLabel("Title").fill("Whole");
  await page.getByLabel("Notes").fill("tasks:\n- title: zebra\n- title: B");
  await press("Add the task");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  expect((await p.tasks()).map(({ title }) => title)).toEqual(["One", "Two", "Whole"]);

  await goTo("Board");
  await page.getByLabel("Find a task").fill("zebra");
  await sees("1 of 3 tasks");
  await page.keyboard.press("Escape");
  expect(await page.getByLabel("Find a task").inputValue()).toBe("zebra");

  await p.ok("send", "--as", "alice", "--subject", "No", "--body", "Not all of it");
  await goTo("Rooms");
  await region("general").getByText("No", { exact: true }).waitFor();

  await goTo("Timeline");
  await page.getByRole("link", { name: "alice works on T-001" }).click();
  await sees("# 3 passed", page.getByRole("dialog"));
  await page.getByRole("dialog").getByRole("link", { name: "T-001" }).first().click();
  await page.getByRole("dialog", { name: "One" }).waitFor();
  p.config({ checks: { late: "true" }, gates: ["check:late"] });
  await p.ok("task", "update", "T-003", "--priority", "high");
  await page.reload();
  await sees("approval", region("Gates"));
  expect(await region("Gates").locator(".item").allInnerTexts()).toEqual([
    expect.stringMatching(/^approval\s+passed$/i),
  ]);
  await press("Close");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await page.goBack();
  await region("general").waitFor();
});

test("drafts outlive Esc, Reload and the server, and what is typed during a send stays", async () => {
  const p = await project({ agents: { alice: script("true"), bob: script("true", { status: "benched" }) } });
  await ask(p, "Which?");
  const { page, server, press, goTo, sees } = await openPage(p);
  const file = (name) => ({ name, mimeType: "text/plain", buffer: Buffer.from(name) });
  const box = page.getByLabel("Message");
  await page.getByLabel("Your answer").fill("The second");
  await page.getByRole("link", { name: "Run", exact: true }).click();
  await page.getByLabel("Goal").fill("Half a goal");
  await page.getByLabel("Budget in dollars").fill("3");
  await page.keyboard.press("Escape");
  await goTo("Rooms");
  await page.getByLabel("To", { exact: true }).selectOption("bob");
  for (const name of ["a.txt", "b.txt"]) await page.getByLabel("Attach").setInputFiles(file(name));

  // An input method rewrites its word as it goes, and the page is drawn again meanwhile.
  await box.focus();
  const keyboard = await page.context().newCDPSession(page);
  for (const text of ["に", "にほ", "にほん"]) {
    await keyboard.send("Input.imeSetComposition", { text, selectionStart: text.length, selectionEnd: text.length });
    await p.ok("send", "--as", "alice", "--subject", `Typing ${text.length}`);
    await sees(`Typing ${text.length}`);
  }
  await keyboard.send("Input.insertText", { text: "日本" });

  server.child.kill();
  await server.child;
  const restarted = await dashboard(p);
  await sees("from an earlier start of the dashboard");
  await page.goto(restarted.url);
  expect(await page.getByLabel("Your answer").inputValue()).toBe("The second");
  await page.keyboard.press("r");
  expect(await page.getByLabel("Goal").inputValue()).toBe("Half a goal");
  expect(await page.getByLabel("Budget in dollars").inputValue()).toBe("3");
  await press("Close");
  expect(await p.tasks()).toEqual([]);

  await goTo("Rooms");
  await sees("b.txt");
  await page.route("**/api/send?*", async (route) => {
    await box.fill("日本 and more");
    await route.continue();
  });
  await press("Send");
  await sees("bob is benched");
  await until(async () => (await box.inputValue()) === "and more");
  expect(await page.getByLabel("To", { exact: true }).inputValue()).toBe("bob");
  const sent = p.messages().find(({ from }) => from === "user");
  expect(sent).toMatchObject({ to: "bob", subject: "日本" });
  expect(sent.attachments).toHaveLength(2);
});

test("a start takes uncommitted changes along, and finished work notifies with consent", async () => {
  const alice = script(`cp draft.txt copy.txt; until [ -f "$HOME/go" ]; do sleep 0.1; done; ${REPORT}`);
  const p = await project({ git: true, inPlace: false, agents: { alice } });
  p.write("draft.txt", "unsaved\n");
  const { page, region, press, sees } = await openPage(p);
  await page.evaluate(() => {
    document.hasFocus = () => false;
    globalThis.Notification = class {
      static permission = "default";
      static requestPermission = async () => Object.assign(Notification, { permission: "granted" }).permission;
      constructor(_title, { body }) {
        globalThis.notified = body;
      }
    };
  });
  await press("Notify me");
  await page.keyboard.press("r");
  await page.getByLabel("Goal").fill("Copy");
  await page.getByLabel("Budget in dollars").fill("2.50");
  await page.getByLabel("Turns at a time").fill("2");
  await page.getByLabel("Take my uncommitted changes along").check();
  await sees("Taken along: draft.txt", region("What it starts with"));
  await sees("$2.50", region("What it starts with"));
  await press("Start");
  await press("Watch it");
  await until(async () => (await p.json("status")).run.limits?.usd === 2.5);
  expect(p.events("turn-started")[0].turn.place).toBe("worktree");

  p.write("../home/go", "");
  await sees("Review and land", region("Needs you"));
  await page.waitForFunction(() => globalThis.notified === "Ready for your review: Copy");
  expect(await p.git("show", "rounds/T-001:copy.txt")).toBe("unsaved");
});
