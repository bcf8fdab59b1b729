import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { readOrEmpty } from "../../system/files/files.ts";
import { hookCommand } from "../access/hook-command.ts";
import { hasShell, permittedCommands } from "../access/shell-rules.ts";
import { userServers } from "../access/uses.ts";
import type { Launch } from "../launch.ts";
import { parseJson } from "../output/json.ts";
import type { Command, Mode } from "../provider.ts";
import type { Extras } from "../start/extras.ts";
import { mcpServer } from "../start/mcp-server.ts";
import { withSkills } from "../start/skills.ts";

export const EDIT_TOOLS: string[] = ["create", "edit", "apply_patch", "str_replace_editor"];

export function copilotCommand(launch: Launch, mode: Mode, extras: Extras): Command {
  const { role, resume } = launch;
  const env = { ...process.env, ...extras.env };
  const own = join(launch.scratch, "copilot");
  const session = resume?.id ?? randomUUID();
  const headless = [
    "--output-format=json",
    "--no-ask-user",
    "--no-auto-update",
    `--usage-output-file=${usageFile(launch)}`,
  ];
  return {
    args: [
      ...(mode === "headless" ? [...headless, ...serverArguments(launch, env)] : [`--interactive=${launch.prompt}`]),
      // Without -C, a resumed session would go back to the folder that it began in.
      ...["-C", launch.cwd, `${resume ? "--resume" : "--session-id"}=${session}`],
      `--additional-mcp-config=${JSON.stringify({ mcpServers: { rounds: mcpServer(launch) } })}`,
      `--plugin-dir=${own}`,
      ...launch.protect.filter((path) => existsSync(path)).map((path) => `--add-dir=${path}`),
      ...permissionArguments(launch, mode),
      ...(role.model ? [`--model=${role.model}`] : []),
      ...(role.effort ? [`--reasoning-effort=${role.effort}`] : []),
      ...extras.args,
    ],
    session,
    env: { COPILOT_CUSTOM_INSTRUCTIONS_DIRS: [env.COPILOT_CUSTOM_INSTRUCTIONS_DIRS, own].filter(Boolean).join(",") },
    input: mode === "headless" ? launch.prompt : "",
    files: {
      [join(own, "rounds.instructions.md")]: withSkills(launch),
      [join(own, "plugin.json")]: JSON.stringify({ name: "rounds", hooks: "hooks.json" }),
      [join(own, "hooks.json")]: JSON.stringify({ version: 1, hooks: hooksOf(launch, mode) }),
      [usageFile(launch)]: "",
    },
  };
}

export function usageFile(launch: Launch): string {
  return join(launch.scratch, "copilot-usage.json");
}

export function copilotHome(env: NodeJS.ProcessEnv): string {
  return env.COPILOT_HOME || join(homedir(), ".copilot");
}

function permissionArguments(launch: Launch, mode: Mode): string[] {
  const always = ["--allow-tool=rounds", ...(launch.uses.includes("web") ? ["--allow-all-urls"] : [])];
  if (launch.permissions === "read-only")
    return [...always, "--deny-tool=write", ...(hasShell(launch, mode) ? [] : ["--deny-tool=shell"])];
  if (launch.permissions === "bypass") return ["--allow-all"];
  return [...always, "--allow-tool=write", ...(launch.allow.includes("Bash") ? ["--allow-tool=shell"] : [])];
}

/**
 * Uses hooks, as Copilot's own rules match a program and one subcommand: allowing `npm run lint` would allow all of
 * `npm run`.
 */
function hooksOf(launch: Launch, mode: Mode): object {
  const hook = (tools: string[], bash: string) => [{ type: "command", matcher: tools.join("|"), bash }];
  const commands = hookCommand("command-hook", [JSON.stringify(permittedCommands(launch))]);
  return {
    preToolUse: hook(EDIT_TOOLS, hookCommand("protect-hook", launch.protect)),
    permissionRequest: launch.permissions !== "bypass" && hasShell(launch, mode) ? hook(["bash"], commands) : [],
  };
}

function serverArguments(launch: Launch, env: NodeJS.ProcessEnv): string[] {
  const wanted = userServers(launch);
  const config = parseJson<{ mcpServers?: object }>(readOrEmpty(join(copilotHome(env), "mcp-config.json")));
  const known = [...Object.keys(config?.mcpServers ?? {}), "github-mcp-server"].filter((name) => name !== "rounds");
  const used = wanted === "all" ? known : wanted;
  return [
    ...used.map((name) => `--allow-tool=${name}`),
    ...known.filter((name) => !used.includes(name)).map((name) => `--disable-mcp-server=${name}`),
  ];
}
