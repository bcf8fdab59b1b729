import { expect, test } from "vitest";
import { hang } from "../support/scripted-model.ts";
import { dashboard, expectSameEnd, loseSessions, upTo } from "./kill-sweep.ts";

const REQUESTS = 7;

test.each(
  upTo(REQUESTS).flatMap((n) => [
    [n, "unanswered"],
    [n, "answered"],
  ]),
)("killed in model request %i, which is %s", async (n, how) => {
  const p = await dashboard(({ model }) => {
    if (model.requests.length !== n) return undefined;
    run.kill("SIGKILL");
    return how === "unanswered" ? hang() : undefined;
  });
  const run = p.start(["run"]);
  expect((await run).signal).toBe("SIGKILL");
  await expectSameEnd(p);
});

test("every session is deleted half way", async () => {
  const p = await dashboard();
  await p.ok("run", "--rounds", "1");
  loseSessions(p);
  await expectSameEnd(p);
  expect(p.model.requests.at(-1).briefing).toContain("could not be resumed");
});
