import { addSpend, NO_SPEND, type Spend } from "../../core/protocol/outcome.ts";

export interface Usage {
  input_tokens?: number;
  output_tokens?: number;
  cache_creation_input_tokens?: number;
  cache_read_input_tokens?: number;
  cache_creation?: { ephemeral_1h_input_tokens?: number };
}

export interface ModelUsage {
  costUSD?: number;
  inputTokens?: number;
  outputTokens?: number;
  cacheCreationInputTokens?: number;
}

export interface Request {
  model?: string;
  usage?: Usage;
}

/** Dollars for a million input tokens, at the low end of each family. Only the result has the true price. */
const INPUT_PRICES = { opus: 4, sonnet: 2, haiku: 0.1, fable: 4 };

/** What one process has spent: the sum of its results, and an estimate for the requests since the latest. */
export class SpendMeter {
  #reported?: Spend;
  readonly #requests = new Map<string | undefined, Request>();

  get spend(): Spend {
    if (this.#reported && this.#requests.size === 0) return this.#reported;
    return { ...addSpend(this.#reported ?? NO_SPEND, estimatedSpend(this.#requests.values())), turns: 1 };
  }

  add(id: string | undefined, request: Request): void {
    this.#requests.set(id, request);
  }

  addReported(byModel: Record<string, ModelUsage>): Spend {
    this.#requests.clear();
    this.#reported = { ...addSpend(this.#reported ?? NO_SPEND, reportedSpend(byModel)), turns: 1 };
    return this.#reported;
  }
}

/** A lower bound from the requests seen so far, for a process that is still running or was killed. */
function estimatedSpend(requests: Iterable<Request>): Spend {
  const spend = { usd: 0, tokens: 0, turns: 1, unpriced: 1 };
  for (const { model = "", usage = {} } of requests) {
    const { input_tokens: input = 0, output_tokens: output = 0 } = usage;
    const written = usage.cache_creation_input_tokens ?? 0;
    const read = usage.cache_read_input_tokens ?? 0;
    const price = Object.entries(INPUT_PRICES).find(([family]) => model.includes(family))?.[1] ?? 0;
    spend.tokens += input + output + written;
    spend.usd += (price * (input + 5 * output + 1.25 * written + 0.05 * read)) / 1e6;
  }
  return spend;
}

/** From `model_usage_since_last_result`. The result's other totals run over the whole session. */
function reportedSpend(byModel: Record<string, ModelUsage>): Spend {
  const spend = { usd: 0, tokens: 0, turns: 1, unpriced: 0 };
  for (const usage of Object.values(byModel)) {
    spend.usd += usage.costUSD ?? 0;
    spend.tokens += (usage.inputTokens ?? 0) + (usage.outputTokens ?? 0) + (usage.cacheCreationInputTokens ?? 0);
  }
  return spend;
}
