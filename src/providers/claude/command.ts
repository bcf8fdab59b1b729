import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { Launch } from "../launch.ts";
import { mcpServer } from "../mcp-server.ts";
import type { Command, Mode } from "../provider.ts";

export function claudeCommand(launch: Launch, mode: Mode, extra: string[]): Command {
  const { role, resume, budget } = launch;
  const headless = mode === "headless";
  const readOnly = launch.permissions === "read-only";
  const session = resume && !resume.fork ? resume.id : randomUUID();
  const instructions = join(launch.scratch, "instructions.md");
  const stop = { matcher: "mcp__rounds__end_turn", hooks: [{ type: "command", command: `echo '{"continue":false}'` }] };
  const settings = {
    permissions: {
      allow: ["mcp__rounds", ...launch.allow, ...launch.checks.map((line) => `Bash(${line})`)],
      deny: launch.protect.map((path) => `Edit(/${path}/**)`),
    },
    hooks: { PostToolUse: [stop] },
  };
  const message = { type: "user", client_composed: true, message: { role: "user", content: launch.prompt } };
  const args = [
    ...(headless ? ["-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose"] : []),
    ...(resume ? ["--resume", resume.id] : []),
    ...(resume?.fork ? ["--fork-session"] : []),
    ...(session === resume?.id ? [] : ["--session-id", session]),
    ...["--append-system-prompt-file", instructions, "--system-prompt-snapshot", "off"],
    ...["--tools", readOnly ? "Read,Grep,Glob" : "Bash,Read,Edit,Write"],
    ...["--permission-mode", readOnly ? "dontAsk" : "acceptEdits", "--strict-mcp-config"],
    ...["--mcp-config", JSON.stringify({ mcpServers: { rounds: { ...mcpServer(launch), alwaysLoad: true } } })],
    ...["--settings", JSON.stringify(settings)],
    ...(role.model ? [`--model=${role.model}`] : []),
    ...(role.effort ? [`--effort=${role.effort}`] : []),
    ...(headless && budget.usd !== undefined ? [`--max-budget-usd=${budget.usd}`] : []),
    ...extra,
    ...(headless ? [] : ["--", launch.prompt]),
  ];
  return {
    args,
    session,
    env: {
      CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: "1",
      CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1",
      CLAUDE_CODE_MAX_RETRIES: "2",
    },
    input: headless ? `${JSON.stringify(message)}\n` : "",
    files: { [instructions]: launch.instructions },
  };
}
