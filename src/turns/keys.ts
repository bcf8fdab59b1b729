import { referredTo, variantsOf } from "../core/protocol/settings/model-choice.ts";
import type { Settings } from "../store/settings.ts";
import { noteReference } from "../system/secrets/environment.ts";
import { isSecretName } from "../system/secrets/secret-values.ts";

/** A provider's variable, and the one in the user's shell that it is taken from. */
export type KeyReference = [name: string, source: string];

export const keyReferences = ({ config, agents }: Settings): KeyReference[] =>
  [...Object.values(config.providers), ...agents, ...agents.flatMap(variantsOf)]
    .flatMap(({ env }) => Object.entries(env))
    .flatMap(([name, value]): KeyReference[] => {
      const source = referredTo(value);
      return source && isSecretName(name) ? [[name, source]] : [];
    });

/** Strips those keys from checks' environments and masks them. Done up front, as a check may run before any turn. */
export function guardKeys(references: KeyReference[]): void {
  for (const [name, source] of references) noteReference(name, source, process.env[source] ?? "");
}
