// One Chromium for all test files of a process. A page's errors, and any request that it makes elsewhere, fail its test.
import { expect, onTestFinished } from "vitest";
import { scriptedModel } from "../support/scripted-model.ts";
import { dashboard, launchChromium } from "./dashboard.ts";

/** Test files share their modules, so it is started at first use. It ends with the process, when its pipe closes. */
let browser: ReturnType<typeof launchChromium> | undefined;

export async function openPage(p, view = "overview", options = {}) {
  const server = await dashboard(p);
  browser ??= launchChromium();
  const context = await (await browser).newContext(options);
  const page = await context.newPage();
  page.setDefaultTimeout(60_000);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()));
  await context.route(
    (url) => url.origin !== new URL(server.url).origin,
    (route) => {
      faults.push(`a request to ${route.request().url()}`);
      return route.abort();
    },
  );
  onTestFinished(async ({ task }) => {
    if (task.result?.state === "fail") console.error(await page.locator("body").innerText());
    await context.close();
    await p.rounds("stop");
    expect(faults).toEqual([]);
  });
  await page.goto(`${server.url}#/${view}`);
  await page.getByRole("navigation", { name: "Views" }).waitFor();
  return {
    page,
    server,
    region: (name) => page.getByRole("region", { name, exact: true }),
    press: (name, within = page) => within.getByRole("button", { name, exact: true }).click(),
    goTo: (name) => page.getByRole("navigation", { name: "Views" }).getByRole("link", { name }).click(),
    sees: (text, within = page) => within.getByText(text).filter({ visible: true }).first().waitFor(),
  };
}

/** A scripted model that ends with the test. */
export async function modelFor(replies) {
  const model = await scriptedModel(replies);
  onTestFinished(model.close);
  return model;
}

/** Adds many tasks in one message. The bot folds it with the next command. */
export const addTasks = (p, tasks) =>
  p.ok("send", "--type", "task-create", "--subject", "Tasks", "--set", `tasks=${JSON.stringify(tasks)}`);
