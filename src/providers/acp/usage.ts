import type { UsageUpdate } from "@agentclientprotocol/sdk";
import type { Spend } from "../../core/protocol/outcome.ts";
import type { Session } from "../launch.ts";

/** Not yet in the stable protocol, though most agents send it with a prompt's result. */
export interface PromptUsage {
  totalTokens?: number;
  cachedReadTokens?: number;
}

/** What a process has spent. Agents report too little for an exact count, so tokens are a lower bound. */
export class UsageCount {
  /** The size of the context, and the dollars of the whole session. */
  totals: Pick<Session, "tokens" | "usd">;
  #growth = 0;
  #reported = 0;
  #usd?: number;

  constructor(resume?: Session) {
    this.totals = { tokens: resume?.tokens, usd: resume?.usd };
  }

  get spend(): Spend {
    const tokens = Math.max(this.#growth, this.#reported);
    return { usd: this.#usd ?? 0, tokens, turns: 1, unpriced: this.#usd === undefined ? 1 : 0 };
  }

  update({ used, cost }: UsageUpdate): void {
    const { tokens = 0, usd = 0 } = this.totals;
    this.#growth += Math.max(0, used - tokens);
    const priced = cost?.currency === "USD" ? cost.amount : undefined;
    if (priced !== undefined) this.#usd = (this.#usd ?? 0) + (priced >= usd ? priced - usd : priced);
    this.totals = { tokens: used, usd: priced ?? this.totals.usd };
  }

  add({ totalTokens = 0, cachedReadTokens = 0 }: PromptUsage): void {
    this.#reported += Math.max(0, totalTokens - cachedReadTokens);
  }
}
