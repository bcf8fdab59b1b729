// What happens to an account overnight, as the real Codex reports it.
import { expect, test } from "vitest";
import { endTurn, httpError, steps, withHeaders } from "../support/scripted-model.ts";
import { stage } from "./stage.ts";
import { inHours } from "./subscription.ts";

/** One retry, where Codex would make five. */
const settings = (...more) => ({
  args: ["request_max_retries=0", "stream_max_retries=1", ...more].flatMap((set) => [
    "-c",
    `model_providers.scripted.${set}`,
  ]),
  env: {},
});
const QUICK = { settings: settings() };

test("a 403 on its WebSocket and one 401 are only retries", async () => {
  const at = await stage("codex");
  const errors = [httpError(401, "token expired")];
  const script = (asked) => errors.shift() ?? steps(endTurn())(asked);
  const { outcome } = await at.run(script, { settings: settings("supports_websockets=true") });
  expect([outcome, at.posted().length]).toEqual([{ kind: "exited" }, 1]);
});

test.each([0.01, 70])("a usage limit that ends in %d hours is paused until then", async (hours) => {
  const at = await stage("codex");
  const resets_at = inHours(hours);
  const { outcome } = await at.run(
    () => httpError(429, "", {}, { type: "usage_limit_reached", plan_type: "plus", resets_at }),
    QUICK,
  );
  expect(outcome).toEqual({ kind: "usage-limit", until: (Math.floor(resets_at / 60) + 1) * 60_000 });
});

test.each([
  [
    "out of quota",
    httpError(429, "", {}, { type: "insufficient_quota", code: "insufficient_quota" }),
    { kind: "login" },
  ],
  ["at capacity", httpError(503, "", {}, { code: "server_is_overloaded" }), { kind: "overload", modelOnly: true }],
  [
    "a refused history",
    httpError(400, "Could not decrypt", {}, { code: "invalid_encrypted_content" }),
    { kind: "crashed", rejected: true },
  ],
])("%s", async (_, error, outcome) => {
  const at = await stage("codex");
  expect((await at.run(() => error, QUICK)).outcome).toMatchObject(outcome);
});

test("no network pauses it, and a config that it refuses sets it aside", async () => {
  const at = await stage("codex");
  await at.model.close();
  expect((await at.run([], QUICK)).outcome).toEqual({ kind: "overload", detail: expect.any(String) });
  const { outcome } = await at.run([], { settings: settings("wire_api=5") });
  expect(outcome).toEqual({ kind: "unusable", detail: expect.stringContaining("wire_api") });
});

test("a subscription's percentages come with the result", async () => {
  const at = await stage("codex");
  const window = (name, percent, minutes) => ({
    [`x-codex-${name}-used-percent`]: percent,
    [`x-codex-${name}-window-minutes`]: minutes,
    [`x-codex-${name}-reset-at`]: inHours(2),
  });
  const { subscription } = await at.run([
    withHeaders({ ...window("primary", 12.5, 300), ...window("secondary", 40, 10080) }, endTurn()),
  ]);
  expect(subscription.last).toMatchObject({ fiveHour: { percent: 12.5 }, weekly: { percent: 40 } });
});
