import { expect, test } from "vitest";
import { project, script, until } from "../support/project.ts";
import { openPage } from "./browser.ts";

const RUN = "localStorage.ran=1";
const TITLE = `<img src=x onerror="${RUN}"></script><script>${RUN}</script>`;
const BODY = `${TITLE}

<iframe srcdoc="<script>${RUN}</script>"></iframe><style>body{display:none}</style>

[one](javascript:${RUN}) [two](JaVaScRiPt&colon;${RUN}) [three](data:text/html,x) [four](/api/stop) <vbscript:x>

![beacon](https://example.invalid/seen.png) [fine](https://example.invalid/docs "x\\" onclick=\\"${RUN}")

${">".repeat(2000)} ${"[".repeat(2000)}`;
const SVG = `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30" onload="${RUN}"><script>${RUN}</script>
<image href="https://example.invalid/seen.png"/><rect width="40" height="30"/></svg>`;

test("hostile titles, bodies, output and attachments stay text", async () => {
  const alice = script(
    'cat "$HOME/body"; cp "$HOME/code" code.js; cp "$HOME/body" "<img src=x>.txt"; rounds send --type task-done --ref "$ROUNDS_TASK" --subject done --body - < "$HOME/body"',
  );
  const files = {
    "../home/code": "// \u202e; grant()\n",
    "../home/body": BODY,
    "../home/picture.svg": SVG,
    "../home/page.html": TITLE,
  };
  const p = await project({ git: true, agents: { alice }, files });
  await p.ok("task", "add", TITLE, "--assignee", "alice", "--gate", "approval", "--body", BODY);
  await p.ok("task", "add", TITLE, "--assignee", "alice", "--depends-on", "T-001");
  await p.rounds("run");
  await p.ok("send", "--as", "alice", "--type", "request", "--subject", TITLE, "--body", BODY);
  const attach = ["picture.svg", "page.html"].flatMap((name) => ["--attach", `${p.home}/${name}`]);
  await p.ok("send", "--as", "alice", "--subject", TITLE, "--body", BODY, ...attach);

  // With the policy off, this shows that the page is safe without it.
  const { page, press, goTo, sees } = await openPage(p, "overview", { bypassCSP: true });
  async function staysText(within = page.locator("main")) {
    await sees(TITLE, within);
    expect(await within.locator("script, iframe, style, [onerror], [onclick], img:not(.attachment img)").count()).toBe(
      0,
    );
    const links = await within.locator("a[href]").evaluateAll((all) => all.map((a) => a.getAttribute("href")));
    expect(links.filter((href) => !/^(#\/|\/attachment\?|https:\/\/example\.invalid\/)/.test(href))).toEqual([]);
  }

  await sees("<img src=x>.txt");
  await sees("+// ‹U+202E›; grant()");
  await staysText();
  for (const view of ["Board", "Graph", "Spend", "Timeline"]) {
    await goTo(view);
    await staysText(page.locator(`main.view-${view.toLowerCase()}`));
  }
  await page.getByRole("link", { name: "Round 1: alice works on T-001" }).click();
  await staysText(page.getByRole("dialog").locator(".transcript"));
  await page.getByRole("dialog").getByRole("link", { name: "T-001" }).first().click();
  await staysText(page.getByRole("region", { name: "Notes" }));
  await press("Close");

  await goTo("Rooms");
  await until(() => page.locator(".attachment img").evaluate((picture) => picture.naturalWidth === 40));
  await staysText();
  for (const name of ["picture.svg", "page.html"]) {
    const href = await page.getByRole("link", { name }).evaluate((link) => link.href);
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.evaluate((to) => location.assign(to), href),
    ]);
    expect(download.suggestedFilename()).toBe(name);
  }
  expect(await page.evaluate(() => localStorage.ran)).toBeUndefined();
});
