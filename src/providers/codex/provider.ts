import type { Cli, Provider } from "../provider.ts";
import { codexCommand } from "./command.ts";
import { userConfig } from "./config.ts";
import { codexReader } from "./events.ts";

const cli: Cli = {
  title: "Codex",
  package: "@openai/codex",
  tested: "0.177.4",
  logIn: "Run `codex login`, or set CODEX_API_KEY to a working key.",
  efforts: ["none", "minimal", "low", "medium", "high", "xhigh", "max"],
  note: () => "Codex runs any command inside its own sandbox, which has no network: it cannot install packages",
  managed:
    `-- --json -m --model -s --sandbox -C --cd -a --ask-for-approval --approve-for-me --full-auto --yolo --ignore-rules
    --dangerously-bypass-approvals-and-sandbox --worktree --ephemeral --last --cloud --remote --output-schema
    model model_reasoning_effort developer_instructions approval_policy sandbox_mode default_permissions permissions.rounds
    mcp_servers.rounds web_search`.split(/\s+/),
  async payer(ask, env) {
    const config = userConfig(env);
    const custom = config.model_providers?.[config.model_provider ?? ""];
    if (custom && !custom.requires_openai_auth) return !custom.env_key || env[custom.env_key] ? "api-key" : undefined;
    if (env.CODEX_API_KEY) return "api-key";
    const { ok, output } = await ask(["login", "status"]);
    if (!ok) return undefined;
    return output.includes("ChatGPT") ? "subscription" : "api-key";
  },
};

export const codex: Provider = {
  cli,
  ownSandbox: true,
  refusal({ role }) {
    if (role.permissions === "auto") return "provider codex has no `permissions: auto`. Use edit or sandbox.";
    if (role.allow.length > 0)
      return "provider codex takes no `allow` rules: its sandbox alone decides. Remove them from the role.";
    return undefined;
  },
  command: codexCommand,
  reader: (launch, { env }) => codexReader(launch, cli, { ...process.env, ...env }),
};
