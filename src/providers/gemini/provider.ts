import { existsSync } from "node:fs";
import { join } from "node:path";
import { readOrEmpty } from "../../system/files/files.ts";
import { unsandboxedFault } from "../access/shell-rules.ts";
import type { Cli, Provider } from "../provider.ts";
import { geminiCommand } from "./command.ts";
import { geminiReader } from "./events.ts";
import { settingsIn, userHome } from "./home.ts";

const cli: Cli = {
  title: "Gemini CLI",
  package: "@google/gemini-cli",
  tested: "0.72.0",
  logIn:
    "Set GEMINI_API_KEY to a paid key, use Vertex AI, or sign in to `gemini` with a Gemini Code Assist Standard or Enterprise licence. Free, Google AI Pro and Ultra accounts have moved to Antigravity CLI.",
  efforts: ["minimal", "low", "medium", "high"],
  managed:
    `-- -o --output-format -p --prompt -i --prompt-interactive -m --model -y --yolo --approval-mode --policy --admin-policy
    --allowed-tools --allowed-mcp-server-names -r --resume --session-id --session-file -w --worktree -s --sandbox --acp
    --experimental-acp GEMINI_CLI_TRUST_WORKSPACE`.split(/\s+/),
  async payer(_ask, env) {
    const home = userHome(env);
    const chosen = settingsIn(home).security?.auth?.selectedType;
    if (chosen === "oauth-personal") return "subscription";
    const stored = existsSync(join(home, ".gemini", "gemini-credentials.json"));
    const inFile = [join(home, ".gemini"), home, "."].some((folder) =>
      /GEMINI_API_KEY/.test(readOrEmpty(join(folder, ".env"))),
    );
    const cloud = (chosen && chosen !== "gemini-api-key") || env.GOOGLE_GENAI_USE_VERTEXAI || env.GOOGLE_GENAI_USE_GCA;
    // A key that was typed into the CLI is in the system's keychain, so only a real turn can test it.
    const typed =
      chosen === "gemini-api-key" && (stored || process.platform === "darwin" || env.DBUS_SESSION_BUS_ADDRESS);
    return env.GEMINI_API_KEY || inFile || cloud || typed ? "api-key" : undefined;
  },
};

export const gemini: Provider = {
  cli,
  refusal(launch) {
    // The project's settings override the agent's, and could disable the hook that protects the workspace.
    if (launch.role.permissions !== "read-only" && settingsIn(launch.cwd).hooksConfig?.enabled === false)
      return "provider gemini cannot guard the workspace while the project's .gemini/settings.json turns hooks off. Remove hooksConfig.enabled there.";
    return unsandboxedFault(launch);
  },
  command: geminiCommand,
  reader: (launch) => geminiReader(launch, cli),
};
