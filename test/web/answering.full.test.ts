import { expect, test } from "vitest";
import { project, REPORT, script, until } from "../support/project.ts";
import { openPage } from "./browser.ts";

test("start a run, watch it live, approve its gate, see the task finish, and stop", async () => {
  const alice = script(
    `echo "so far" > greeting.txt; echo "thinking hard"; until [ -f "$HOME/go" ]; do sleep 0.1; done; echo hello > greeting.txt; ${REPORT}`,
  );
  const p = await project({ git: true, agents: { alice }, config: { checks: { greets: "grep hello greeting.txt" } } });
  const { page, region, press, goTo, sees } = await openPage(p);
  await sees("Give the team its first goal");

  await page.getByRole("link", { name: "Add a task" }).click();
  await page.getByLabel("Title").fill("Greet");
  await page.getByLabel("Assignee").selectOption("alice");
  await page.getByLabel("Check: greets").check();
  await page.getByLabel("Your approval").check();
  await press("Add the task");
  await page.getByRole("link", { name: "Run", exact: true }).click();
  await page.getByLabel("Budget in dollars").fill("2.50");
  await press("Start");
  await press("Watch it");
  await sees("A run is live");
  await sees("active", region("Team"));
  expect((await p.json("status")).run.limits.usd).toBe(2.5);

  await goTo("Timeline");
  await page.getByRole("link", { name: "Round 1: alice works on T-001" }).click();
  await sees("thinking hard", page.getByRole("dialog"));
  await press("Diff so far");
  await sees("+so far", page.getByRole("dialog"));
  await press("Briefing");
  await sees("# Round 1, execute: alice, T-001");
  await press("Close");

  await goTo("Overview");
  p.write("../home/go", "");
  const approval = page.getByRole("article", { name: "approval T-001" });
  await sees("+hello", approval);
  await until(async () => /^\(\d\) my project/.test(await page.title()));
  // With this to wait for, the run stays live until it is stopped.
  await p.ok("task", "add", "Mine", "--assignee", "user");
  await press("Reject", approval);
  await sees("Say why", approval);
  await press("Approve", approval);
  await sees("Greet", region("Got done"));

  await goTo("Board");
  await region("Done").getByRole("link", { name: /Greet/ }).click();
  await sees("check:greets (grep hello greeting.txt) passed", region("Evidence"));
  await sees("cost unknown, in 1 turn");
  await press("Close");
  await press("Stop");
  await page.getByRole("link", { name: "Run", exact: true }).waitFor();
  await goTo("Overview");
  await sees("The last run was stopped");
  expect((await p.tasks())[0]).toMatchObject({ status: "done", gates: ["check:greets", "approval"] });
  expect((await p.json("status")).run?.pid).toBeUndefined();
});

test("with no run live: answer a question, approve a proposal, and waive a blocked task's check", async () => {
  const config = {
    checks: { lint: "test ! -f a.txt || { seq 200; echo unused variable; exit 1; }" },
    limits: { attempts: 1 },
  };
  const p = await project({ git: true, agents: { alice: script(`touch a.txt; ${REPORT}`) }, config });
  await p.ok("task", "add", "Tidy", "--assignee", "alice", "--gate", "check:lint");
  await p.rounds("run");
  const ask = (as, subject, ...more) => p.ok("send", "--as", as, "--type", "request", "--subject", subject, ...more);
  await ask("alice", "Tabs or spaces?");
  await ask("recruiter", "A tester", "--set", 'proposal={"agents":[{"name":"carol","role":"You test."}]}');
  const { page, region, press, sees } = await openPage(p);
  const need = (name) => page.getByRole("article", { name });

  await page.getByLabel("Your answer").fill("Spaces");
  await p.ok("task", "add", "Meanwhile", "--assignee", "alice");
  await sees("Added T-002");
  await page.getByLabel("Your answer").press("Control+Enter");
  await sees("R-001 answered");
  expect(p.messages().find(({ type }) => type === "answer")).toMatchObject({
    body: "Spaces",
    signature: expect.any(String),
  });

  await sees("permissions: the default", need("proposal R-002"));
  await press("Approve", need("proposal R-002"));
  await sees("carol", region("Team"));

  await sees("unused variable", need("blocked T-001"));
  await until(() =>
    need("blocked T-001")
      .locator("pre")
      .evaluate((pre) => pre.scrollTop > 0),
  );
  page.once("dialog", (question) => question.accept());
  await press("Waive check:lint");
  await sees("No approval, question or blocked task is waiting");
  expect((await p.tasks())[0].status).toBe("done");
  await region("Got done").getByRole("link", { name: /Tidy/ }).click();
  await sees("check:lint was waived", region("Evidence"));
  await sees("and then waived", region("Gates"));
  await sees("In the project's folder");
});

test("a workspace from elsewhere shows its commands, and waits for a yes", async () => {
  const p = await project({ agents: { alice: script(REPORT) } });
  await p.exec("rm", ["-r", "system-agents/.local"]);
  const { page, region, press, sees } = await openPage(p, "overview?dialog=run");
  await page.getByLabel("Goal").fill("Say hello");
  await sees("alice runs: rounds send");
  await press("Start");
  expect(await p.tasks()).toEqual([]);
  await page.getByLabel("I trust these").check();
  await press("Start");
  await press("Watch it");
  await sees("Say hello", region("Latest"));
  await until(() => p.events("turn-started").length > 0);
  expect(await p.tasks()).toHaveLength(1);
});

test("post a message with Markdown and a file, read a reply as it arrives, and lose no draft", async () => {
  const p = await project({ agents: { alice: script("true") } });
  const { page, server, region, press, goTo, sees } = await openPage(p, "rooms");
  const box = page.getByLabel("Message");
  await box.fill("Please look\n\nat **this** file");
  await goTo("Board");
  await goTo("Rooms");
  await page.getByLabel("To", { exact: true }).selectOption("alice");
  await page
    .getByLabel("Attach")
    .setInputFiles({ name: "notes.txt", mimeType: "text/plain", buffer: Buffer.from("hi") });
  await press("Send");
  await region("general").locator("strong", { hasText: "this" }).waitFor();
  await until(async () => (await box.inputValue()) === "");
  const [posted] = p.messages();
  expect(posted).toMatchObject({
    from: "user",
    to: "alice",
    subject: "Please look",
    body: "Please look\n\nat **this** file",
  });
  expect(p.read(`system-agents/chatrooms/general/${posted.attachments[0]}`)).toBe("hi");

  await p.ok("send", "--as", "alice", "--to", "user", "--subject", "Seen it");
  await sees("Seen it", region("general"));
  await until(async () => (await p.json("status")).needs.length === 0);

  await box.fill("Still here");
  server.child.kill();
  await sees("The connection is lost");
  await press("Send");
  await sees("does not answer", page.locator("form"));
  expect(await box.inputValue()).toBe("Still here");
});

test("work without a goal shows its diff, is refreshed on request, and stops waiting once a terminal lands it", async () => {
  const alice = script(`echo "$ROUNDS_TASK" >> greeting.txt; ${REPORT}`);
  const p = await project({ git: true, agents: { alice }, config: { isolate: true } });
  const work = () => p.ok("task", "add", "Greet", "--assignee", "alice").then(() => p.ok("run"));
  await work();
  const { page, press, sees } = await openPage(p);
  await page.getByRole("link", { name: "Review and land" }).click();
  await sees("+T-001");
  await work();
  await press("Land on main");
  await sees("has changed since it was shown");
  await press("Refresh");
  await sees("+T-002");
  await press("Close");
  await p.ok("land", "--yes");
  await page.getByText("Review and land").waitFor({ state: "detached" });
});
