import { join } from "node:path";
import { expect, test } from "vitest";
import { describeLaunch, refusal } from "../../../src/providers/start/probe.ts";
import { runShell } from "../../../src/system/process/supervise.ts";
import { put, stage } from "../stage.ts";

const reference = (name) => `\${${name}}`;
const userConfig = (at, text) => put(join(at.home, ".config", "rounds", "config.yaml"), text);

test("extras come from both configs, stay literal, and can be turned off", async () => {
  const at = await stage("command");
  userConfig(
    at,
    "providers:\n  command: {args: [c], env: {A: user}}\nagents:\n  Alice: {args: [d]}\n  bob: {args: [no]}\n",
  );
  const changes = {
    settings: { args: ["$(a)"], env: { A: "workspace", B: "$HOME" } },
    role: { command: 'echo "$A" "$B"', args: ["b *"] },
  };
  expect((await at.run([], changes)).lastWords).toBe("user $HOME $(a) b * c d");
  process.env.ROUNDS_NO_EXTRAS = "1";
  expect((await at.run([], changes)).lastWords).toBe("");
});

test("a secret arrives by reference, and is in no output, dry run or check", async () => {
  const at = await stage("command");
  process.env.WORK = "abc-123-def-456";
  const role = { command: 'echo "$OPENAI_API_KEY" | tee got', env: { OPENAI_API_KEY: reference("WORK") } };

  expect((await at.run([], { role })).lastWords).toBe("[redacted]");
  expect(at.text("got")).toBe("abc-123-def-456\n");
  expect(describeLaunch(at.launch({ role }))).toContain(`OPENAI_API_KEY="${reference("WORK")}"`);
  expect((await runShell('test -z "$WORK"', { cwd: at.project, timeoutMs: 20_000 })).kind).toBe("passed");
});

test.each([
  [{ provider: "claude", args: ["--permission-mode=bypassPermissions"] }, "--permission-mode would override"],
  [{ provider: "codex", args: ["-sdanger-full-access"] }, "-s would override"],
  [{ provider: "codex", args: ["-c", 'sandbox_mode="x"'] }, "sandbox_mode would override"],
  [{ provider: "codex", args: ["--config=mcp_servers={}"] }, "mcp_servers.rounds would override"],
  [{ provider: "gemini", args: ["--approvalMode", "yolo"] }, "--approval-mode would override"],
  [{ provider: "copilot", args: ["--yolo"] }, "--yolo would override"],
  [{ provider: "claude", args: [`sk-ant-${"a".repeat(30)}`] }, "an argument holds a secret"],
  [{ provider: "claude", env: { ROUNDS_AGENT: "bob" } }, "ROUNDS_AGENT would override"],
  [{ provider: "claude", env: { MY_TOKEN: "abc-123-def" } }, "MY_TOKEN looks like a secret"],
  [{ provider: "claude", env: { MY_TOKEN: reference("UNSET") } }, "UNSET, which is not set"],
  [{ provider: "claude", env: { "A B": "1" } }, "cannot name a variable"],
  [{ provider: "claude", effort: "huge" }, 'no effort "huge"'],
  [{ provider: "codex", permissions: "auto" }, "codex has no `permissions: auto`"],
  [{ provider: "gemini", permissions: "sandbox" }, "gemini has no `permissions: sandbox`"],
  [{ provider: "copilot", allow: ["Edit(docs/**)"] }, "cannot grant Edit(docs/**)"],
  [{ provider: "command", command: "ls", permissions: "read-only" }, "cannot enforce `permissions: read-only`"],
])("%j is refused", async (role, reason) => {
  const at = await stage("command");
  expect((await at.run([], { role })).outcome).toEqual({ kind: "unusable", detail: expect.stringContaining(reason) });
});

test("arguments that override nothing pass, and a typo in the user's config names its line", async () => {
  const at = await stage("command");
  const launch = at.launch({ role: { provider: "codex", args: ["-c", 'model_verbosity="low"', "--oss"] } });
  expect(refusal(launch)).toBeUndefined();
  userConfig(at, "providers:\n  codx: {}\n");
  expect(refusal(launch)).toMatch(/config\.yaml:2: .*"codex"/);
});
