// A hook that Claude Code and Copilot run before prompting for a shell command. If it prints nothing, a headless turn's
// command is denied.

import { readFileSync } from "node:fs";
import { permits } from "./permits.ts";
import type { Permitted } from "./shell-rules.ts";

const permitted: Permitted = JSON.parse(process.argv[2] ?? "");
const { anyExcept } = permitted;
const call = JSON.parse(readFileSync(0, "utf8"));
const command = String((call.tool_input ?? call.toolInput)?.command).trim();

/**
 * Claude Code does not say whether the line will be sandboxed, so assume that it is not if it names an excluded
 * command.
 */
const names = (pattern: string): boolean =>
  pattern.split(/[\s:*]+/).every((word) => command.replace(/['"\\]/g, "").includes(word));
const isSandboxed = !!call.tool_input?.command && !!anyExcept && !anyExcept.some(names);

if (isSandboxed || permits(permitted, command)) {
  const decision = { behavior: "allow" };
  const forClaude = { hookSpecificOutput: { hookEventName: "PermissionRequest", decision } };
  console.log(JSON.stringify(call.tool_input ? forClaude : decision));
}
