import { expect, test } from "vitest";
import { project, REPORT, script } from "../support/project.ts";
import { openPage } from "./browser.ts";

const reviewer = script(
  'rounds send --type task-review --ref "$ROUNDS_TASK" --subject Good --set verdict=approve --set concerns="It is slow"',
);

const reviewed = (lines) =>
  project({
    git: true,
    inPlace: false,
    agents: { alice: script(lines), reviewer },
    config: { goal_gates: ["review:reviewer"] },
  });

test("the overview shows a reviewer's concerns, and marks a goal that changed no file", async () => {
  const p = await reviewed(`[ "$ROUNDS_TASK" = T-001 ] && echo one > work.txt; ${REPORT} --body "Added it"`);
  await p.ok("run", "Real work", "--to", "alice");
  await p.ok("run", "Empty claim", "--to", "alice");
  await p.ok("revise", "T-001", "Look again", "--no-run");
  await p.ok("revise", "T-002", "Look again", "--no-run");
  await p.ok("run");
  const { region, sees } = await openPage(p);
  const row = (hasText) => region("Got done").getByRole("link").filter({ hasText });
  await sees("Concerns: It is slow", row("Real work"));
  await sees("No file was changed", row("Empty claim"));
  expect(await row("Real work").innerText()).not.toContain("No file was changed");
});

test("during a revision, the report says that its approval is of the earlier work", async () => {
  const p = await reviewed(`[ -f work.txt ] && sleep 600; echo one > work.txt; ${REPORT}`);
  await p.ok("run", "Work", "--to", "alice");
  const { page, press, sees } = await openPage(p, "overview?task=T-001");
  await page.getByLabel("What to change").fill("Again");
  await press("Revise");
  await sees("The checks and reviews below are of its earlier work");
  await sees("reviewer approved");
});
