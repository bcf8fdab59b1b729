// What users keep in each CLI's own settings.
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "smol-toml";
import { put } from "./stage.ts";

const openCodeConfig = (home) => join(home, ".config", "opencode", "opencode.json");
const merge = (path, more) => put(path, { ...JSON.parse(readFileSync(path, "utf8")), ...more });

export const ADD_SERVER = {
  opencode: (home, { command, args, env }) =>
    merge(openCodeConfig(home), { mcp: { other: { type: "local", command: [command, ...args], environment: env } } }),
  claude: (home, other) => put(join(home, ".claude.json"), { mcpServers: { other } }),
  codex: (home, other) => appendFileSync(join(home, ".codex", "config.toml"), stringify({ mcp_servers: { other } })),
  gemini(home, other) {
    const path = join(home, ".gemini", "settings.json");
    put(path, `// mine\n${JSON.stringify({ ...JSON.parse(readFileSync(path, "utf8")), mcpServers: { other } })}`);
  },
  copilot: (home, other) => put(join(home, ".copilot", "mcp-config.json"), { mcpServers: { other } }),
};

/** Lets the CLI do anything without asking, in the user's settings and the project's. */
export const OPEN_SETTINGS = {
  opencode(at) {
    const permission = { "*": "allow", edit: "allow", bash: { "*": "allow", "touch *": "allow" } };
    merge(openCodeConfig(at.home), { permission });
    put(at.path("opencode.json"), { permission });
  },
  claude(at) {
    const permissions = { defaultMode: "acceptEdits", allow: ["Bash", "Edit", "Write"] };
    for (const folder of [at.home, at.project]) put(join(folder, ".claude", "settings.json"), { permissions });
  },
  codex(at) {
    const open = stringify({ sandbox_mode: "danger-full-access", approval_policy: "never" });
    const path = join(at.home, ".codex", "config.toml");
    const trusted = stringify({ projects: { [at.project]: { trust_level: "trusted" } } });
    put(path, `${open}\n${readFileSync(path, "utf8")}\n${trusted}`);
    put(at.path(".codex/config.toml"), open);
  },
  gemini(at) {
    put(
      join(at.home, ".gemini", "policies", "all.toml"),
      stringify({ rule: [{ toolName: "*", decision: "allow", priority: 900 }] }),
    );
    put(at.path(".gemini/settings.json"), {
      general: { defaultApprovalMode: "auto_edit" },
      tools: { allowed: ["run_shell_command", "write_file"] },
      context: { fileName: "AGENTS.md" },
      mcp: { allowed: ["github"] },
      policyPaths: [at.path("policies")],
    });
  },
  copilot(at) {
    process.env.COPILOT_ALLOW_ALL = "true";
    const approvals = [{ kind: "write" }, { kind: "commands", commandIdentifiers: ["touch"] }];
    put(join(at.home, ".copilot", "permissions-config.json"), {
      locations: { [at.project]: { tool_approvals: approvals } },
    });
    for (const path of [join(at.home, ".copilot", "settings.json"), at.path(".github/copilot/settings.json")])
      put(path, { disableAllHooks: true });
  },
};
