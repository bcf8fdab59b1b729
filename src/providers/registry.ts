import { Failure } from "../protocol/failure.ts";
import type { ProviderName } from "../protocol/role.ts";
import { claude } from "./claude/provider.ts";
import { command } from "./command.ts";
import type { Provider } from "./provider.ts";

const PROVIDERS: Partial<Record<ProviderName, Provider>> = { claude, command };

export function providerOf(name: ProviderName): Provider {
  const provider = PROVIDERS[name];
  if (!provider) throw new Failure(`provider ${name} starts no process. Choose another \`provider\` in the role.`);
  return provider;
}
