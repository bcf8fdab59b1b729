import type { Permitted } from "./shell-rules.ts";

/** One command, with nothing for a shell to join, redirect or substitute. */
const SINGLE = /^([^;&|<>$`()\n'"\\]|'[^']*'|"[^"$`\\]*")+( 2>&1)?$/;
const GIT_READS = /^git (diff|log|show|status|blame|ls-files)(?!.*--(ou|ext))( [\w @%+=:,./~^-]*)?$/;

/** Whether a shell line may run outside a sandbox. */
export function permits({ lines, patterns }: Permitted, command: string): boolean {
  if (lines.includes(command) || GIT_READS.test(command)) return true;
  return SINGLE.test(command) && patterns.some((pattern) => matches(pattern, command));
}

/** In a single command, a line break can only be inside quotes. */
function matches(pattern: string, command: string): boolean {
  const pieces = pattern.replace(/[ :]\*$/, "").split("*");
  const start = pieces.map((piece) => piece.replace(/\W/g, "\\$&")).join(".*");
  return new RegExp(`^${start}${/[ :]\*$/.test(pattern) ? "( .*)?" : ""}$`, "s").test(command);
}
