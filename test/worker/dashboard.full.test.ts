import { test } from "vitest";
import { REPORT, script } from "../support/project.ts";
import { openPage } from "../web/browser.ts";
import { awaitSign, farm } from "./farm.ts";

test("the dashboard names a turn's worker, while it goes on and afterwards", async () => {
  const f = await farm({ agents: { alice: script(`echo digging; ${awaitSign("go")}; ${REPORT}`) } });
  await f.add("Dig", "alice");
  await f.worker("big-box");
  const run = f.startRun();
  const { page, server, sees } = await openPage(f);
  await sees("on big-box: digging");
  f.sign("go");
  await run.child;
  await page.goto(`${server.url}#/timeline?turn=${f.events("turn-ended")[0].id}`);
  await sees(/^big-box$/, page.getByRole("dialog"));
});
