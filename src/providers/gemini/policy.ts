import { stringify } from "smol-toml";
import { hasShell, permittedCommands } from "../access/shell-rules.ts";
import { userServers } from "../access/uses.ts";
import type { Launch } from "../launch.ts";
import type { Mode } from "../provider.ts";

/** Always denied: in headless mode, leaving plan mode is auto-approved and turns off every check. */
const ESCAPES = ["enter_plan_mode", "exit_plan_mode"];
const WRITERS = ["write_file", "replace"];
const WEB_TOOLS = ["google_web_search", "web_fetch"];

/** Grants have the lowest priority of their tier, so that the user's deny rules hold; denials have the highest. */
export function policyOf(launch: Launch, mode: Mode): string {
  const readOnly = launch.permissions === "read-only";
  const shell = hasShell(launch, mode);
  const web = launch.uses.includes("web");
  const servers = userServers(launch);
  const grants = [
    ...(servers === "all" ? ["*"] : ["rounds", ...servers]).map((mcpName) => ({ toolName: "*", mcpName })),
    ...(web ? [{ toolName: WEB_TOOLS }] : []),
    ...(launch.uses.includes("skills") ? [{ toolName: "activate_skill" }] : []),
    ...(shell ? shellGrants(launch) : []),
  ];
  const denied = [
    ...ESCAPES,
    ...(readOnly ? WRITERS : []),
    ...(shell ? [] : ["run_shell_command"]),
    ...(web ? [] : WEB_TOOLS),
  ];
  return stringify({
    rule: [
      ...grants.map((grant) => ({ ...grant, decision: "allow", priority: 0 })),
      { toolName: denied, decision: "deny", priority: 999 },
    ],
  });
}

function shellGrants(launch: Launch): object[] {
  const toolName = "run_shell_command";
  if (launch.allow.includes("Bash") && launch.permissions !== "read-only")
    return [{ toolName, allowRedirection: true, allowCommandSubstitution: true }];
  const { lines, patterns } = permittedCommands(launch);
  // A compound line is judged as a whole, and then command by command.
  const commands = new Set(lines.flatMap((line) => [line, ...line.split(/&&|[|;\n]+/).map((part) => part.trim())]));
  const prefixes = patterns.flatMap((pattern) => /^([^*]+?)[ :]?\*$/.exec(pattern)?.[1] ?? []);
  return [
    ...[...commands].map((command) => ({ toolName, commandRegex: exactly(command), allowRedirection: true })),
    ...prefixes.map((commandPrefix) => ({ toolName, commandPrefix })),
  ];
}

/** The pattern is matched against the command as a JSON string, so the closing quote makes the match exact. */
function exactly(command: string): string {
  return JSON.stringify(command)
    .slice(1)
    .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
