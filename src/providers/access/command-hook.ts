// Run by Claude Code and Copilot when they would ask about a shell command. With no answer, a headless turn's is denied.
import { readFileSync } from "node:fs";
import type { Permitted } from "./shell-rules.ts";

/** One command, with nothing for a shell to join, redirect or substitute. */
const SINGLE = /^([^;&|<>$`()\n'"\\]|'[^']*'|"[^"$`\\]*")+( 2>&1)?$/;
const GIT_READS = /^git (diff|log|show|status|blame|ls-files)(?!.*--(ou|ext))( [\w @%+=:,./~^-]*)?$/;

const { lines, patterns, anyExcept }: Permitted = JSON.parse(process.argv[2] ?? "");
const call = JSON.parse(readFileSync(0, "utf8"));
const command = String((call.tool_input ?? call.toolInput)?.command).trim();

const matches = (pattern: string) => {
  const pieces = pattern.replace(/[ :]\*$/, "").split("*");
  const start = pieces.map((piece) => piece.replace(/\W/g, "\\$&")).join(".*");
  return new RegExp(`^${start}${/[ :]\*$/.test(pattern) ? "( .*)?" : ""}$`).test(command);
};

/** Claude Code does not say whether the line would run in the sandbox, so one that names an excepted command may not. */
const names = (pattern: string): boolean =>
  pattern.split(/[\s:*]+/).every((word) => command.replace(/['"\\]/g, "").includes(word));
const isSandboxed = !!call.tool_input?.command && !!anyExcept && !anyExcept.some(names);

if (
  isSandboxed ||
  lines.includes(command) ||
  GIT_READS.test(command) ||
  (SINGLE.test(command) && patterns.some(matches))
) {
  const decision = { behavior: "allow" };
  const forClaude = { hookSpecificOutput: { hookEventName: "PermissionRequest", decision } };
  console.log(JSON.stringify(call.tool_input ? forClaude : decision));
}
