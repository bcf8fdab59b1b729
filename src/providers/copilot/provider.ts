import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { readOrEmpty } from "../../system/files/files.ts";
import { unsandboxedFault } from "../access/shell-rules.ts";
import type { Cli, Provider } from "../provider.ts";
import { copilotCommand, copilotHome } from "./command.ts";
import { copilotReader } from "./events.ts";

const cli: Cli = {
  title: "Copilot CLI",
  package: "@github/copilot",
  tested: "1.0.102",
  logIn: "Run `copilot login`, or set COPILOT_GITHUB_TOKEN to a working token.",
  efforts: ["none", "minimal", "low", "medium", "high", "xhigh", "max"],
  managed:
    `-- --output-format -p --prompt -i --interactive -C --model --reasoning-effort -r --resume --continue --session-id
    --connect --usage-output-file --additional-mcp-config --allow-tool --allow-all-tools --allow-all-paths --allow-all --yolo
    --deny-tool --assisted-approval --available-tools --mode --plan --autopilot --no-custom-instructions --acp --worktree`.split(
      /\s+/,
    ),
  // It has no command that says whether it is logged in, so this looks for the signs of each way to log in.
  async payer(_ask, env) {
    if (env.COPILOT_PROVIDER_BASE_URL) return "api-key";
    const token = env.COPILOT_GITHUB_TOKEN || env.GH_TOKEN || env.GITHUB_TOKEN;
    const stored = /logged_?in_?user/i.test(readOrEmpty(join(copilotHome(env), "config.json")));
    const gh = existsSync(
      join(env.GH_CONFIG_DIR || join(env.XDG_CONFIG_HOME || join(homedir(), ".config"), "gh"), "hosts.yml"),
    );
    return token || stored || gh ? "subscription" : undefined;
  },
};

export const copilot: Provider = {
  cli,
  refusal(launch) {
    if (launch.scratch.includes(","))
      return `provider copilot cannot load a role from a path with a comma (${launch.scratch}). Rename that folder.`;
    return unsandboxedFault(launch);
  },
  needsGitHubToken: (env) => !env.COPILOT_GITHUB_TOKEN,
  command: copilotCommand,
  reader: (launch, command) => copilotReader(launch, cli, command.session ?? ""),
};
