import { parseJson } from "../output/json.ts";
import type { Provider } from "../provider.ts";
import { claudeCommand } from "./command.ts";
import { claudeReader } from "./events.ts";
import { LOG_IN } from "./outcome.ts";
import { hooksWarning, ownSettings } from "./own-settings.ts";
import { effectOf } from "./tool-effects.ts";

interface AuthStatus {
  loggedIn?: boolean;
  authMethod?: string;
  apiKeySource?: string;
}

export const claude: Provider = {
  cli: {
    title: "Claude Code",
    package: "@anthropic-ai/claude-code",
    tested: "2.1.358",
    logIn: LOG_IN,
    note: () => hooksWarning(),
    efforts: ["low", "medium", "high", "xhigh", "max"],
    managed:
      `-- -p --print --input-format --output-format --session-id -r --resume --resume-session-at -c --continue --fork-session --from-pr
      --no-session-persistence --system-prompt-snapshot --append-system-prompt-file --model --effort --max-budget-usd --tools
      --allowedTools --allowed-tools --permission-mode --permission-prompt-tool --permission-prompts --settings --setting-sources
      --dangerously-skip-permissions --allow-dangerously-skip-permissions --mcp-config --strict-mcp-config --bare --agent
      -w --worktree --bg --background
      CLAUDE_CODE_DISABLE_AUTO_MEMORY CLAUDE_CODE_MAX_RETRIES`.split(/\s+/),
    async payer(ask, env) {
      const { output } = await ask(["auth", "status"]);
      const status = parseJson<AuthStatus>(output.slice(output.indexOf("{"), output.lastIndexOf("}") + 1));
      if (!status?.loggedIn) return undefined;
      // A headless run prefers an API key to a login, and a key needs a dollar limit.
      if (status.apiKeySource || env.ANTHROPIC_AUTH_TOKEN) return "api-key";
      // A gateway's token is an `oauth_token` too, also when it comes from the settings.
      const hasOwnToken = status.authMethod === "oauth_token" && env.CLAUDE_CODE_OAUTH_TOKEN;
      return status.authMethod === "claude.ai" || hasOwnToken ? "subscription" : "api-key";
    },
  },
  refusal({ role }) {
    const edits = role.allow.find((rule) => ["Edit", "Write", "Bash"].includes(rule) || /^(Edit|Write)\(/.test(rule));
    if (edits && role.permissions === "read-only")
      return `a read-only agent cannot be allowed ${edits}. Remove that rule, or set \`permissions: edit\`.`;
    return undefined;
  },
  command: claudeCommand,
  reader: claudeReader,
  effectOf,
  // What such a hook told the first task would be stale for the next.
  canRewind: (launch) => !ownSettings(launch, process.env).hasSessionHooks,
};
