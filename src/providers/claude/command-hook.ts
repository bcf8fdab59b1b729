// Answers when Claude Code would ask about a shell command. With no answer, a headless turn's command is denied.
import { readFileSync } from "node:fs";

export interface Permitted {
  lines: string[];
  /** The contents of `Bash(…)` rules. */
  patterns: string[];
}

/** One command with nothing for a shell to expand, join or redirect. */
const PLAIN = /^[\w @%+=:,./~^-]+$/;
const GIT_READS = /^git (diff|log|show|status|blame|ls-files)( |$)(?!.*--(ou|ext))/;

const { lines, patterns }: Permitted = JSON.parse(process.argv[2] ?? "");
const command = String(JSON.parse(readFileSync(0, "utf8")).tool_input?.command).trim();

const matches = (pattern: string) => {
  const pieces = pattern.replace(/[ :]\*$/, "").split("*");
  const start = pieces.map((piece) => piece.replace(/\W/g, "\\$&")).join(".*");
  return new RegExp(`^${start}${/[ :]\*$/.test(pattern) ? "( .*)?" : ""}$`).test(command);
};

if (lines.includes(command) || (PLAIN.test(command) && (GIT_READS.test(command) || patterns.some(matches))))
  console.log(
    JSON.stringify({ hookSpecificOutput: { hookEventName: "PermissionRequest", decision: { behavior: "allow" } } }),
  );
