import type { Launch } from "../launch.ts";
import type { ProviderEvent } from "../provider.ts";

/** For the CLIs that report no dollars. */
export function tokenSpend(tokens: number): ProviderEvent {
  return { kind: "spend", spend: { usd: 0, tokens, turns: 1, unpriced: 1 } };
}

/** For those that count over the whole session. What a killed process used shows up in the next turn. */
export function sessionSpend({ resume }: Launch, id: string, total: number): ProviderEvent[] {
  const before = resume?.tokens ?? 0;
  return [{ kind: "session", id, tokens: total }, tokenSpend(total >= before ? total - before : total)];
}
