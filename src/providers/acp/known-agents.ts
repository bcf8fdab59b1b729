import { join } from "node:path";
import { stringify } from "smol-toml";
import { userServers } from "../access/uses.ts";
import { userHome } from "../gemini/home.ts";
import type { Launch } from "../launch.ts";

/** Settings that force an agent to ask permission, overriding its defaults and the user's settings. */
export interface AskFirst {
  args: string[];
  env: Record<string, string>;
  files: Record<string, string>;
}

const NOTHING: AskFirst = { args: [], env: {}, files: {} };

export function askFirst(launch: Launch, env: NodeJS.ProcessEnv): AskFirst {
  const line = launch.role.command ?? "";
  if (/\bopencode\b/.test(line)) return openCode(launch);
  return /\bgemini(-cli)?\b\S* .*-acp\b/.test(line) ? geminiCli(launch, env) : NOTHING;
}

/** OpenCode allows every edit and command unless it is told not to. */
function openCode({ permissions }: Launch): AskFirst {
  const asked = permissions === "bypass" ? ["edit"] : ["*", "edit", "bash", "webfetch", "websearch"];
  const rules = Object.fromEntries(asked.map((name) => [name, "ask"]));
  return { ...NOTHING, env: { OPENCODE_PERMISSION: JSON.stringify(rules) } };
}

function geminiCli(launch: Launch, env: NodeJS.ProcessEnv): AskFirst {
  const policy = join(launch.scratch, "acp-policy.toml");
  const others = launch.permissions === "bypass" ? [] : ["run_shell_command", "web_fetch", "google_web_search"];
  const servers = userServers(launch);
  const rule = [
    { toolName: ["write_file", "replace", ...others], decision: "ask_user", priority: 999 },
    { toolName: ["enter_plan_mode", "exit_plan_mode"], decision: "deny", priority: 999 },
  ];
  return {
    args: [
      // A policy that is named takes the place of the user's own.
      ...[join(userHome(env), ".gemini", "policies"), policy].map((path) => `--policy=${path}`),
      // The flag outranks a list in the settings, which might leave `rounds` out.
      ...(servers === "all" ? [] : ["rounds", ...servers]).map((name) => `--allowed-mcp-server-names=${name}`),
      ...launch.protect.slice(0, 1).map((path) => `--include-directories=${path}`),
    ],
    // In a folder that it does not trust, it starts no MCP server.
    env: { GEMINI_CLI_TRUST_WORKSPACE: "true" },
    files: { [policy]: stringify({ rule }) },
  };
}
