import type { Permissions } from "../../core/protocol/settings/role.ts";
import { hookCommand } from "../access/hook-command.ts";
import { protectedPaths } from "../access/protected-paths.ts";
import { type Permitted, permittedCommands } from "../access/shell-rules.ts";
import type { Launch } from "../launch.ts";
import { commandRule, pathRule, toolOf } from "./rules.ts";

/** By the names that Claude Code reports. Nobody answers a headless turn's questions, so what would ask is denied. */
export const MODES: Record<Permissions, string> = {
  "read-only": "default",
  edit: "acceptEdits",
  auto: "auto",
  sandbox: "acceptEdits",
  bypass: "bypassPermissions",
};

const WEB_TOOLS = ["WebFetch", "WebSearch"];

export interface Access {
  tools: string[];
  permissions: { allow: string[]; deny: string[]; ask?: string[] };
  sandbox?: object;
  hooks: object;
}

/** The tools that exist in a launch, and the settings that bound them. */
export function accessOf(launch: Launch): Access {
  const paths = protectedPaths(launch);
  const web = launch.uses.includes("web") ? WEB_TOOLS : [];
  const webTools = WEB_TOOLS.filter((tool) => [...web, ...launch.allow.map(toolOf)].includes(tool));
  const allow = ["mcp__rounds", ...web, ...paths.map((path) => pathRule("Read", path, "/**")), ...launch.allow];
  const deny = paths.map((path) => pathRule("Edit", path, "/**"));
  const { lines, patterns } = permittedCommands(launch);
  if (launch.permissions === "read-only")
    return {
      tools: ["Read", "Grep", "Glob", ...(lines.length + patterns.length > 0 ? ["Bash"] : []), ...webTools],
      // An ask rule outranks every allow rule of the user's, and leaves the hook as the only way to a yes.
      permissions: { allow, deny: [...deny, "Edit", "Write", "NotebookEdit"], ask: ["Bash"] },
      sandbox: { autoAllowBashIfSandboxed: false },
      hooks: commandHook({ lines, patterns }),
    };
  return {
    // The shell searches, so Grep and Glob would only add 4 KB to every request.
    tools: ["Bash", "Read", "Edit", "Write", ...webTools],
    permissions: { allow: [...allow, ...lines.filter((line) => !line.includes("*")).map(commandRule)], deny },
    sandbox: launch.permissions === "sandbox" ? sandboxOf(paths) : undefined,
    // No rule matches exactly a line that has a `*`, or a `cd` before another command.
    hooks: lines.length > 0 ? commandHook({ lines, patterns: [] }) : {},
  };
}

function commandHook(permitted: Permitted): object {
  const command = hookCommand("command-hook", [JSON.stringify(permitted)]);
  return { PermissionRequest: [{ matcher: "Bash", hooks: [{ type: "command", command }] }] };
}

function sandboxOf(denyWrite: string[]): object {
  return {
    enabled: true,
    failIfUnavailable: true,
    autoAllowBashIfSandboxed: true,
    allowUnsandboxedCommands: false,
    filesystem: { denyWrite },
  };
}
