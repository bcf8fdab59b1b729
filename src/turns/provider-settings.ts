import { resolve } from "node:path";
import type { Config, ProviderSettings } from "../core/protocol/settings/config.ts";
import type { ProviderName } from "../core/protocol/settings/role.ts";
import type { Workspace } from "../store/workspace.ts";

/** A relative `path` starts at the project, whichever folder a turn or a command runs in. A bare name is for the PATH. */
export function providerSettings(workspace: Workspace, config: Config, provider: ProviderName): ProviderSettings {
  const settings = config.providers[provider] ?? { args: [], env: {} };
  const { path } = settings;
  return path?.includes("/") && !path.startsWith("~")
    ? { ...settings, path: resolve(workspace.project, path) }
    : settings;
}
