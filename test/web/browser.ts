// One Chromium for a test file. A page's errors, and any request that it makes elsewhere, fail its test.
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { dashboard, launchChromium } from "./dashboard.ts";

let browser: Awaited<ReturnType<typeof launchChromium>>;

beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser?.close());

export async function openPage(p, view = "overview", options = {}) {
  const server = await dashboard(p);
  const context = await browser.newContext(options);
  const page = await context.newPage();
  page.setDefaultTimeout(Number(process.env.PAGE_TIMEOUT ?? 60_000));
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
  onTestFinished(async () => {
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
    sees: (text, within = page) => within.getByText(text).first().waitFor(),
  };
}
