import { commandRule, covers } from "../claude/rules.ts";

const LONGEST_RULE = 300;
/** These run without a rule, so they are never why a line was denied. */
const HARMLESS = /^(cd|ls|cat|head|tail|grep|echo|wc|sort|pwd|true|git (status|diff|log|show))( |$)/;
/** A wildcard rule for one of these would grant everything. */
const TOO_WIDE = /^(rm|mv|cp|dd|chmod|kill|sudo|env|xargs|eval|exec|sh|bash|zsh|curl|wget|ssh|for|while|if|until)$/;
const HAS_SUBCOMMANDS = /^(npm|pnpm|yarn|bun|npx|uv|poetry|pip3?|cargo|go|git|gh|docker|kubectl|make|bundle|deno)$/;
const NAMES_A_SCRIPT = /^(run|exec|compose|-m)$/;

/** The rule that would grant a denied line and its like: `Bash(npm install *)` for `npm install zod | tail`. */
export function generalRule(line: string, allowed: string[]): string | undefined {
  const unquoted = line.replace(/'[^']*'|"(\\.|[^"\\$`])*"/gs, "''").replaceAll(" 2>&1", "");
  const parts = unquoted.split(/&&|[;|\n]/).map((part) => part.trim());
  const isGranted = (part: string): boolean => allowed.some((rule) => covers(rule, commandRule(part)));
  const starts = new Set(parts.filter((part) => part && !HARMLESS.test(part) && !isGranted(part)).map(startOf));
  const [start] = starts;
  if (start && starts.size === 1 && !/[<>$`&()]/.test(unquoted.replaceAll("&&", ""))) return commandRule(`${start} *`);
  return line.trim().includes("\n") || line.length > LONGEST_RULE ? undefined : commandRule(line);
}

function startOf(command: string): string | undefined {
  const [program = "", second = "", third = ""] = command.split(/\s+/);
  const isWord = (word: string): boolean => /^[\w@][\w@:./-]*$/.test(word);
  if (TOO_WIDE.test(program) || !/^[\w./-]+$/.test(program)) return undefined;
  if (NAMES_A_SCRIPT.test(second) && isWord(third)) return `${program} ${second} ${third}`;
  if (!HAS_SUBCOMMANDS.test(program) || !second) return program;
  return isWord(second) ? `${program} ${second}` : undefined;
}
