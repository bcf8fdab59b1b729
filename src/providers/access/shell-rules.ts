import type { Denial } from "../../core/protocol/outcome.ts";
import { commandOf } from "../claude/rules.ts";
import type { Launch } from "../launch.ts";
import { callLine } from "../output/call-line.ts";
import type { Mode } from "../provider.ts";
import { generalRule } from "./general-rule.ts";

/** The shell commands that a launch may run: exact lines, and the `Bash(…)` rules that have a wildcard. */
export interface Permitted {
  lines: string[];
  patterns: string[];
  /** If set, any line may run in the sandbox, except these patterns, which would run outside it. */
  anyExcept?: string[];
}

/** Whether a launch may run any command, because the sandbox enforces its level. */
export function runsAnyCommand({ sandbox, permissions }: Launch): boolean {
  return !!sandbox && (permissions === "sandbox" || !sandbox.write.includes(sandbox.area.top));
}

export function permittedCommands({ checks, allow }: Launch): Permitted {
  const named = allow.flatMap((rule) => commandOf(rule) ?? []);
  return {
    lines: [...checks.map((line) => line.trim()), ...named.filter((line) => !line.includes("*"))],
    patterns: named.filter((line) => line.includes("*")),
  };
}

/**
 * Whether a CLI with no sandbox gets a shell tool. A read-only session gets one only if it is interactive and has
 * commands to run, as a lead's does. The user is then prompted for any other command.
 */
export function hasShell({ permissions, allow }: Launch, mode: Mode): boolean {
  return permissions !== "read-only" || (mode === "interactive" && allow.length > 0);
}

/** Why a CLI that has no sandbox and cannot fork must refuse this launch, if it must. */
export function unsandboxedFault(launch: Launch): string | undefined {
  const { provider, permissions } = launch.role;
  if (permissions === "auto" || permissions === "sandbox")
    return `provider ${provider} has no \`permissions: ${permissions}\`. Use read-only, edit or bypass.`;
  if (launch.resume?.fork) return `provider ${provider} cannot fork a session. Clone the agent instead.`;
  return foreignRule(launch);
}

/** The config's rules are for the whole team and may be meant for Claude Code. A role's own must all be understood. */
function foreignRule({ role }: Launch): string | undefined {
  const rule = role.allow.find((text) => text !== "Bash" && !/^[^*]*\*?$/.test(commandOf(text) ?? "**"));
  if (rule)
    return `provider ${role.provider} cannot grant ${rule}. It takes Bash(command) and Bash(command *) rules only.`;
  if (role.allow.length > 0 && role.permissions === "read-only")
    return `provider ${role.provider} has no shell when it is read-only. Remove \`allow\` from the role.`;
  return undefined;
}

export function denialOf(launch: Launch, tool: string, input: Record<string, unknown>, edit: boolean): Denial {
  const line = !edit && launch.permissions !== "read-only" && typeof input.command === "string" ? input.command : "";
  const rule = line ? generalRule(line, launch.allow) : undefined;
  return { call: callLine(tool, input, launch.cwd), rule, edit };
}
