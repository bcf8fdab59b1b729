import { Failure } from "../../core/protocol/failure.ts";
import { isPerson } from "../../core/protocol/settings/abilities.ts";
import { PROVIDERS, type ProviderName } from "../../core/protocol/settings/role.ts";
import { probe } from "../../providers/start/probe.ts";
import type { WorkerInfo } from "../wire.ts";

/** Every provider that starts a process. */
export const OFFERABLE: ProviderName[] = PROVIDERS.filter((provider) => !isPerson({ provider }));

/** The providers that are installed and logged in here. Any that is asked for by name has to be. */
export async function providersHere(asked?: ProviderName[]): Promise<WorkerInfo["providers"]> {
  const found = await Promise.all(
    (asked ?? OFFERABLE).map(async (name) => {
      const answer = await probe(name, { args: [], env: {} });
      // Which ACP agents a machine has cannot be found out, so its user has to offer them.
      if (answer.kind === "ready" && answer.payer === "unknown" && !asked) return [];
      if (answer.kind === "ready") return [[name, answer.payer] as const];
      if (asked) throw new Failure(`This worker cannot offer ${name}: ${answer.detail}`);
      return [];
    }),
  );
  return Object.fromEntries(found.flat());
}
