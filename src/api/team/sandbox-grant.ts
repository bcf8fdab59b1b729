import { EXIT, Failure } from "../../core/protocol/failure.ts";
import type { Config } from "../../core/protocol/settings/config.ts";
import { setConfigValue } from "../../core/protocol/settings/edit-settings.ts";
import { readGrant, type SandboxGrant, sandboxGrants } from "../../core/protocol/settings/sandbox.ts";

/** The grant in canonical form. Throws a `Failure` if it would open nothing. */
export function checkedGrant(grant: SandboxGrant, config: Config): SandboxGrant {
  if (config.sandbox === false)
    throw new Failure("bot/config.yaml says `sandbox: false`, so there is no sandbox to open. Nothing was changed.");
  const read = readGrant(grant, Object.keys(config.checks));
  if ("fault" in read) throw new Failure(`sandbox.${grant.key}: ${read.fault}`, EXIT.usage);
  return { ...grant, ...read };
}

/** The config's text with one more entry under `sandbox`. */
export function withGrant(text: string, config: Config, { key, value }: SandboxGrant): string {
  const asMap = config.sandbox === true ? setConfigValue(text, ["sandbox"], undefined) : text;
  return setConfigValue(asMap, ["sandbox", key], [...(sandboxGrants(config)?.[key] ?? []), value]);
}
