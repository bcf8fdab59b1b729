import { expect, test } from "vitest";
import { claudeReader } from "../../../src/providers/claude/events.ts";

const LAUNCH = { cwd: "/home/ann/app", protect: ["/home/ann/app/system-agents"], permissions: "edit", allow: [] };
const INIT = { type: "system", subtype: "init", mcp_servers: [{ name: "rounds", status: "connected" }] };
const RETRY = { type: "system", subtype: "api_retry" };
const failed = (result) => ({ type: "result", is_error: true, ...result });

function read(printed, launch = {}) {
  const reader = claudeReader({ ...LAUNCH, ...launch }, {}, () => {});
  return printed.flatMap((event) => reader.line(JSON.stringify(event)));
}

test.each([
  ["a dead MCP server", [{ ...INIT, mcp_servers: [{ name: "rounds", status: "failed" }] }], "unusable", "MCP server"],
  ["a level that was swapped for another", [{ ...INIT, permissionMode: "default" }], "unusable", "permissions: edit"],
  ["bypass as root", [failed({ startup_failure_reason: "bypass_root" })], "unusable", "permissions: bypass"],
  ["no sandbox", [failed({ startup_failure_reason: "sandbox_required_unavailable" })], "unusable", "bubblewrap"],
  ["no login", [{ type: "assistant", error: "authentication_failed" }, failed()], "login", "claude auth login"],
  ["no network", [RETRY, { type: "assistant", error: "server_error" }, failed({ result: "Down" })], "overload", "Down"],
  ["a 429 that was retried", [RETRY, failed({ api_error_status: 429, result: "Slow" })], "overload", "Slow"],
])("%s", (_, printed, kind, detail) => {
  expect(read(printed).at(-1).outcome).toMatchObject({ kind, detail: expect.stringContaining(detail) });
});

const bash = (command) => ({ name: "Bash", input: { command } });
const write = (file_path) => ({ name: "Write", input: { file_path } });

test.each([
  [bash("npm -v"), "other", { call: "Bash npm -v", rule: expect.stringMatching(/^Bash\(npm -v/), edit: false }],
  [bash("node -v"), "rule", { call: "Bash node -v", edit: false }],
  [write("/srv/out (1)/a"), "other", { call: "Write /srv/out (1)/a", rule: "Edit(//srv/out ?1?/**)", edit: true }],
  [write("/home/ann/app/system-agents/a"), "other", { call: "Write system-agents/a", edit: true }],
])("%j, denied for the reason %s, comes with a rule only if one would grant it", (call, reason, denial) => {
  const events = read([
    { type: "assistant", message: { content: [{ type: "tool_use", id: "1", ...call }] } },
    { type: "system", subtype: "permission_denied", tool_use_id: "1", decision_reason_type: reason },
  ]);
  expect(events.at(-1)).toEqual({ kind: "denied", denial });
});
