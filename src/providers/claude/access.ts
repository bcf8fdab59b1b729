import { existsSync } from "node:fs";
import type { Permissions } from "../../core/protocol/settings/role.ts";
import { shellWords } from "../../core/protocol/text/shell-words.ts";
import { realPath } from "../../system/files/folders.ts";
import { maskedFiles } from "../../system/sandbox/registry-logins.ts";
import { hookCommand } from "../access/hook-command.ts";
import { protectedPaths } from "../access/protected-paths.ts";
import { type Permitted, permittedCommands, runsAnyCommand } from "../access/shell-rules.ts";
import type { Launch } from "../launch.ts";
import { EDIT_TOOLS, type FileAccess, READ_TOOLS, SHELL_TOOLS } from "./file-access.ts";
import type { OwnSettings } from "./own-settings.ts";
import { commandOf, commandRule, pathRule } from "./rules.ts";
import { sandboxSettings } from "./sandbox.ts";

/** By the names that Claude Code reports. Nobody answers a headless turn's questions, so what would ask is denied. */
export const MODES: Record<Permissions, string> = {
  "read-only": "default",
  edit: "acceptEdits",
  auto: "auto",
  sandbox: "acceptEdits",
  bypass: "bypassPermissions",
};

/**
 * The same for an agent's plan, execute and review turns, so that all share the prompt cache. Scheduling and messaging
 * tools are left out. As in a plain session, a shell that runs any command does the searching.
 */
export const toolsOf = (launch: Launch): string[] => [
  ...[...SHELL_TOOLS, ...(runsAnyCommand(launch) ? ["Read"] : READ_TOOLS), ...EDIT_TOOLS],
  ...["Agent", "TaskStop", "Skill", "ToolSearch", "WebFetch", "WebSearch"],
];

export type Hooks = Record<string, object[]>;

export interface Access {
  permissions: { allow: string[]; deny: string[]; ask: string[] };
  sandbox: object;
  hooks: Hooks;
}

/** The settings that bound a launch's tools. `env` is the environment of its process. */
export function accessOf(launch: Launch, own: OwnSettings, env: NodeJS.ProcessEnv): Access {
  const { sandbox } = launch;
  const readOnly = launch.permissions === "read-only";
  // Skip missing paths, on which the sandbox would mount a placeholder.
  const paths = protectedPaths(launch).filter((path) => !sandbox || existsSync(path));
  const { lines, patterns } = permittedCommands(launch);
  const outside = launch.outside ?? [];
  const anyCommand = runsAnyCommand(launch);

  const allow = [
    ...["mcp__rounds", "Skill", "WebSearch", ...fetchRules(launch)],
    ...paths.map((path) => pathRule("Read", path, "/**")),
    ...[...launch.allow, ...outside],
    ...(readOnly ? [] : lines.filter((line) => !line.includes("*")).map(commandRule)),
  ];
  // A deny rule would also hide a masked file from the shell. An ask rule leaves it to our hook, which refuses it.
  const masked = maskedFiles(sandbox?.logins ?? []);
  const unreadable = (sandbox?.hidden ?? []).filter((path) => !masked.includes(path));
  const deny = [
    ...[...paths, ...(sandbox?.hidden ?? [])].map((path) => pathRule("Edit", path, "/**")),
    ...unreadable.map((path) => pathRule("Read", path, "/**")),
    ...own.localDeny,
  ];
  // No rule matches exactly a line that has a `*`, or a `cd` before another command.
  const permitted: Permitted = { lines, patterns: readOnly ? patterns : [] };
  if (anyCommand) permitted.anyExcept = [...own.unsandboxed, ...outside.flatMap((rule) => commandOf(rule) ?? [])];
  const gated = readOnly && !anyCommand;
  const ask = [...(gated ? SHELL_TOOLS : []), ...masked.map((path) => pathRule("Read", path, "/**"))];
  return {
    // An ask rule overrides the user's allow rules, so only our hook can approve a command.
    permissions: { allow, deny, ask },
    sandbox: {
      ...(sandbox &&
        sandboxSettings(
          sandbox,
          outside.flatMap((rule) => commandOf(rule) ?? []),
          env,
        )),
      ...((sandbox || readOnly) && { autoAllowBashIfSandboxed: anyCommand }),
    },
    hooks: {
      PermissionRequest: [
        hook(SHELL_TOOLS, hookCommand("command-hook", [JSON.stringify(permitted)])),
        hook([...READ_TOOLS, ...EDIT_TOOLS], hookCommand("file-hook", [JSON.stringify(fileAccess(launch))])),
      ],
      // Deny through a hook. A deny rule would remove the tools from the request, and break the prompt cache.
      PreToolUse: readOnly ? [answer(EDIT_TOOLS, decided("deny", "This turn is read-only."))] : [],
    },
  };
}

/** Claude Code itself allows the documentation hosts that it knows. */
function fetchRules({ uses, domains = [] }: Launch): string[] {
  return uses.includes("web")
    ? ["WebFetch"]
    : domains.flatMap((host) => (/:\d+$/.test(host) ? [] : `WebFetch(domain:${host})`));
}

/** Claude Code prompts before writing `.husky/`, `.npmrc` and the like. Here they are ordinary project files. */
function fileAccess(launch: Launch): FileAccess {
  const { sandbox, cwd, permissions } = launch;
  const write = permissions === "read-only" ? [] : (sandbox?.write ?? [realPath(cwd)]);
  return { write, readOnly: sandbox?.readOnly ?? protectedPaths(launch), hidden: sandbox?.hidden };
}

const hook = (tools: string[], command: string): object => ({
  matcher: `^(${tools.join("|")})$`,
  hooks: [{ type: "command", command }],
});

/** A hook that always gives `output` for these tools, each a regular expression. */
export const answer = (tools: string[], output: object): object =>
  hook(tools, shellWords(["echo", JSON.stringify(output)]));

export const decided = (permissionDecision: "allow" | "deny", permissionDecisionReason?: string): object => ({
  hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision, permissionDecisionReason },
});
