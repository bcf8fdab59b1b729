import { join } from "node:path";
import { expect, test } from "vitest";
import { outcomeOfError } from "../../src/providers/output/http-outcome.ts";
import { resetTimeIn } from "../../src/providers/output/reset-time.ts";
import { put, stage } from "./stage.ts";

const NOW = new Date(2027, 0, 2, 17, 0).getTime();

test.each([
  ["or try again at 7:24 PM.", new Date(2027, 0, 2, 19, 25).getTime()],
  ["Try again at Jan 21st, 2027 12:05 AM.", new Date(2027, 0, 21, 0, 6).getTime()],
  ["or try again in 2 hours 5 minutes.", NOW + 125 * 60_000],
  ["Your quota will reset after 1h2m3s.", NOW + 3_723_000],
  ["You will regain access on 2027-02-01 at 00:00 UTC.", Date.UTC(2027, 1, 1)],
  ["Try again later.", undefined],
])("the reset in %j", (message, time) => expect(resetTimeIn(message, NOW)).toBe(time));

test.each([
  ["You’ve hit your usage limit for gpt-5.4. Switch to another model now.", { kind: "usage-limit", modelOnly: true }],
  [
    "You’ve hit your usage limit. Upgrade to Pro to purchase more credits.",
    { kind: "usage-limit", modelOnly: undefined },
  ],
  ["You have exhausted your daily quota on this model.", { kind: "usage-limit", modelOnly: true }],
  [
    "You exceeded your current quota, please check your plan and billing details. Please retry in 34s.",
    { kind: "overload" },
  ],
  ["Your workspace is out of credits. Add credits to continue.", { kind: "login" }],
  ["You hit your spend cap set in your workspace.", { kind: "login" }],
  ["Your access token could not be refreshed. Please log out and sign in again.", { kind: "login" }],
  ["Policy-restricted capacity is unavailable. Please try again later.", { kind: "overload" }],
  ["error sending request for url (https://example.com/responses)", { kind: "overload" }],
  ["Something new", { kind: "crashed" }],
])("%j", (message, outcome) => expect(outcomeOfError({ title: "X", logIn: "" }, message)).toMatchObject(outcome));

const INIT = { type: "system", subtype: "init", mcp_servers: [{ name: "rounds", status: "connected" }] };

async function runFakeCli(provider, events, then, supervision) {
  const at = await stage("command");
  const lines = events.map((event) => `echo '${JSON.stringify(event)}'`);
  const path = put(join(at.root, "cli"), ["#!/bin/sh", ...lines, then].join("\n"));
  return (await at.run([], { role: { provider }, settings: { path, args: [], env: {} } }, supervision)).outcome;
}

test.each([
  ["claude", [INIT, { type: "result", is_error: false }], "exited"],
  ["codex", [{ type: "turn.completed" }], "exited"],
  ["gemini", [{ type: "result", status: "error", error: { message: "fetch failed" } }], "overload"],
  ["copilot", [{ type: "result", exitCode: 0 }], "exited"],
])("%s is ended soon after its result if it hangs", async (provider, events, kind) => {
  const outcome = await runFakeCli(provider, events, "exec sleep 600", {
    graceMs: 20,
    silenceMs: 600_000,
    timeoutMs: 600_000,
  });
  expect(outcome.kind).toBe(kind);
});

test.each([
  [[], "echo 'Please accept the new terms' >&2; exit 1", "unusable"],
  [[], "echo 'getaddrinfo ENOTFOUND' >&2; exit 1", "overload"],
  [[INIT], "exit 1", "crashed"],
])("a CLI that prints %j and then runs %j is %s", async (events, then, kind) => {
  expect((await runFakeCli("claude", events, then)).kind).toBe(kind);
});
