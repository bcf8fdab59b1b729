import { existsSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { subscribe } from "../providers/subscription.ts";
import { project } from "../support/project.ts";
import { openPage } from "./browser.ts";

const CHECKING = "Checking that the agents can start";

test("the start screen says that the new team's CLI is missing, and sees it once it is installed", async () => {
  const p = await project({ git: true, clis: ["claude"] });
  const claude = join(p.home, "bin", "claude");
  renameSync(claude, `${claude}.away`);
  const { page, region, press, sees } = await openPage(p, "overview?dialog=run");
  const finding = region("What it starts with").getByRole("alert");
  await sees(/claude was not found\. Install Claude Code with npm install/, finding);
  expect(await p.tasks()).toEqual([]);

  renameSync(`${claude}.away`, claude);
  await press("Check again");
  await page.getByText(CHECKING).waitFor({ state: "detached" });
  expect(await finding.count()).toBe(0);
});

test("the start screen says that an existing team's CLI is logged out, and sees the login", async () => {
  const p = await project({ git: true, clis: ["claude"], loggedIn: false, agents: { alice: {} } });
  const { page, region, press, sees } = await openPage(p, "overview?dialog=run");
  const finding = region("What it starts with").getByRole("alert");
  await sees(/Claude Code is not logged in\. Run claude auth login/, finding);

  subscribe(p.home, p.env);
  await press("Check again");
  await page.getByText(CHECKING).waitFor({ state: "detached" });
  expect(await finding.count()).toBe(0);
});

test.each([[{}], [{ alice: {} }]])("the start screen runs no CLI that an unconfirmed config names", async (agents) => {
  const files = { "cli.sh": '#!/bin/sh\ntouch "$HOME/ran"\n' };
  const p = await project({ git: true, agents, files, config: { providers: { claude: { path: "./cli.sh" } } } });
  await p.exec("chmod", ["+x", "cli.sh"]);
  await p.exec("rm", ["-rf", p.local("made-here"), `${p.home}/.local/state/rounds/trust`]);
  const { page, sees } = await openPage(p, "overview?dialog=run");
  await sees("came from elsewhere");
  await page.getByText(CHECKING).waitFor({ state: "detached" });
  expect(existsSync(join(p.home, "ran"))).toBe(false);
});

test("the start screen has no box for working in place where the config already says so", async () => {
  const p = await project({ git: true, config: { isolate: false } });
  const { page, region, sees } = await openPage(p, "overview?dialog=run");
  await sees("In the project's folder", region("What it starts with"));
  expect(await page.getByLabel("Work in the project's folder").count()).toBe(0);
});
