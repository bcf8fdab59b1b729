// What happens to an account overnight, as the real Claude Code reports it.

import { join } from "node:path";
import { expect, test } from "vitest";
import { hooksWarning } from "../../src/providers/claude/own-settings.ts";
import { probe } from "../../src/providers/start/probe.ts";
import { endTurn, hang, httpError, say, shell, tool, withHeaders, write } from "../support/scripted-model.ts";
import { put, stage } from "./stage.ts";
import { inHours, limitHeaders, limitHit, subscribe, used } from "./subscription.ts";

async function subscribed() {
  const at = await stage("claude");
  subscribe(at.home);
  return at;
}

const RESET = inHours(3);
const until = RESET * 1000;
const billing = { kind: "login", detail: expect.stringContaining("Add credit") };
const NO_CREDITS = { "overage-disabled-reason": "out_of_credits" };

test("one 401 is a token being refreshed, and the turn goes on", async () => {
  const at = await subscribed();
  const replies = [httpError(401, "OAuth token has expired"), endTurn()];
  expect((await at.run(() => replies.shift())).outcome).toEqual({ kind: "exited" });
  expect(at.posted()).toHaveLength(1);
});

test("a warning ends nothing, and the percentages come with the result", async () => {
  const at = await subscribed();
  const warning = { status: "allowed_warning", "representative-claim": "seven_day", "overage-status": "allowed" };
  const result = await at.run([
    withHeaders(used(0.1, 0.75), shell("ls")),
    withHeaders(used(0.33, 0.76, warning), endTurn()),
  ]);
  expect(result).toMatchObject({ outcome: { kind: "exited" }, model: expect.stringContaining("opus") });
  expect(result.subscription).toMatchObject({
    first: { fiveHour: { percent: 10 }, weekly: { percent: 75 } },
    last: { fiveHour: { percent: 33 }, weekly: { percent: 76 } },
    credits: undefined,
  });
});

test.each([
  ["allowed", "near"],
  ["rejected", undefined],
])("at 91% of five hours, with extra usage %s, credits are %s", async (overage, credits) => {
  const at = await subscribed();
  const headers = used(0.91, 0.2, { status: "allowed_warning", "overage-status": overage });
  const result = await at.run([withHeaders(headers, endTurn())]);
  expect([result.outcome.kind, result.subscription.credits]).toEqual(["exited", credits]);
});

test.each([
  ["the five-hour limit", limitHit("five_hour", RESET), { kind: "usage-limit", until }],
  ["that limit with no credits left", limitHit("five_hour", RESET, NO_CREDITS), { kind: "usage-limit", until }],
  ["one model's weekly limit", limitHit("seven_day_opus", RESET), { kind: "usage-limit", until, modelOnly: true }],
  ["credits that have run out", limitHit("overage", RESET, NO_CREDITS), billing],
  ["no extra usage left", httpError(400, "You're out of extra usage. Add more and keep going."), billing],
  ["a gateway's 402", httpError(402, "Payment required"), billing],
  [
    "a refused image",
    httpError(400, "messages.3.content.0.image: Could not process image"),
    { kind: "crashed", rejected: true, detail: expect.any(String) },
  ],
])("%s", async (_, error, outcome) => {
  const at = await subscribed();
  expect((await at.run(() => error)).outcome).toEqual(outcome);
});

test("a turn stops at the first request beyond the limit, and at paid credits unless it has a dollar limit", async () => {
  const at = await subscribed();
  const beyond = limitHeaders({
    status: "rejected",
    "representative-claim": "five_hour",
    reset: RESET,
    "overage-status": "allowed",
  });
  const paid = limitHeaders({
    status: "allowed",
    "representative-claim": "overage",
    "overage-status": "allowed",
    "overage-in-use": true,
  });
  expect((await at.run([withHeaders(beyond, shell("ls")), hang()])).outcome).toEqual({ kind: "usage-limit", until });

  const uncapped = await at.run([withHeaders(paid, shell("ls")), hang()]);
  expect(uncapped).toMatchObject({ outcome: { kind: "budget" }, subscription: { credits: "in-use" } });
  const capped = await at.run([withHeaders(paid, shell("ls")), endTurn()], { budget: { usd: 5, tokens: 1e6 } });
  expect(capped.outcome).toEqual({ kind: "exited" });
});

test("a gateway's token is money, and a subscription's own token is not", async () => {
  const at = await subscribed();
  const payer = async () => (await probe("claude", { args: [], env: {} })).payer;
  expect(await payer()).toBe("subscription");
  put(join(at.home, ".claude", "settings.json"), { env: { ANTHROPIC_AUTH_TOKEN: "dummy" } });
  expect(await payer()).toBe("api-key");
  put(join(at.home, ".claude", "settings.json"), {});
  process.env.CLAUDE_CODE_OAUTH_TOKEN = "dummy";
  expect(await payer()).toBe("subscription");
  process.env.ANTHROPIC_AUTH_TOKEN = "dummy";
  expect(await payer()).toBe("api-key");
});

test("a CLI that refuses to start is not the task's fault, and says what to mend", async () => {
  const at = await stage("claude");
  put(join(at.home, ".claude.json"), "{");
  expect((await at.run([])).outcome).toEqual({ kind: "unusable", detail: expect.stringContaining("Fix the JSON") });
});

test("the user's output style does not reach an agent, and their disableAllHooks changes nothing", async () => {
  const at = await stage("claude");
  put(join(at.home, ".claude", "output-styles", "pirate.md"), "---\nname: pirate\n---\nTalk like a PIRATE.");
  const settings = { outputStyle: "pirate", disableAllHooks: true, permissions: { allow: ["Write"] } };
  for (const folder of [at.home, at.project]) put(join(folder, ".claude", "settings.json"), settings);
  const { requests } = await at.run([write(at.path("a"), "x"), endTurn()], { permissions: "read-only" });
  expect([requests.length, requests[0].raw.includes("PIRATE"), at.has("a")]).toEqual([2, false, false]);

  expect(hooksWarning([at.root])).toBeUndefined();
  put(join(at.root, "managed-settings.json"), settings);
  expect(hooksWarning([at.root])).toContain("turns off the hooks");
});

const inBackground = (command) => tool("Bash", { command, run_in_background: true });

test("a server left in the background does not hold a turn that has ended, and the session goes on", async () => {
  const at = await stage("claude");
  const first = await at.run(
    [inBackground("sleep 600"), [say("Herons."), endTurn()]],
    { allow: ["Bash"] },
    { graceMs: 600_000 },
  );
  expect([first.outcome, first.spend.unpriced, first.requests.length]).toEqual([{ kind: "exited" }, 0, 2]);
  expect((await at.run([], { resume: first.session })).requests[0].raw).toContain("Herons.");
});

test("an agent that waits for a background command goes on after it, and both results are paid for", async () => {
  const at = await stage("claude");
  const replies = [inBackground("sleep 1.5"), say("Waiting."), shell("sleep 1"), endTurn()];
  const { outcome, spend } = await at.run(replies, { allow: ["Bash"] }, { graceMs: 500 });
  expect([outcome, at.posted().length]).toEqual([{ kind: "exited" }, 1]);
  expect(spend).toMatchObject({ tokens: 4400, turns: 1, unpriced: 0 });
});
