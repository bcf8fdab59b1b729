import { Failure } from "../core/protocol/failure.ts";
import type { ProviderName } from "../core/protocol/settings/role.ts";
import { acp } from "./acp/provider.ts";
import { claude } from "./claude/provider.ts";
import { codex } from "./codex/provider.ts";
import { command } from "./command.ts";
import { copilot } from "./copilot/provider.ts";
import { gemini } from "./gemini/provider.ts";
import type { Provider } from "./provider.ts";

const PROVIDERS: Partial<Record<ProviderName, Provider>> = { claude, codex, gemini, copilot, acp, command };

export function providerOf(name: ProviderName): Provider {
  const provider = PROVIDERS[name];
  if (!provider) throw new Failure(`provider ${name} starts no process. Choose another \`provider\` in the role.`);
  return provider;
}
