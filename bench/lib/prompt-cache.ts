// Bills the input of Messages API requests by the rules of Anthropic's prompt cache, in tokens at the plain input price.
// A token is taken to be 4 bytes of JSON, and the requests to come soon enough that no entry expires.
import { createHash } from "node:crypto";

const PRICE = { read: 0.1, write: { "5m": 1.25, "1h": 2 } };
const SHORTEST_ENTRY = 1024;
const BLOCKS_SEARCHED = 20;

interface Block {
  text?: string;
  defer_loading?: boolean;
  cache_control?: { ttl?: keyof typeof PRICE.write };
}

interface Request {
  model: string;
  tools?: Block[];
  system?: Block[];
  messages: { role: string; content: string | Block[] }[];
}

/** The prompt up to the end of one block. */
interface Prefix {
  key: string;
  tokens: number;
  /** The price of caching it, if the request asks for that. */
  writePrice?: number;
}

export function billedTokens(requests: Request[]): number {
  const cached = new Set<string>();
  let total = 0;
  for (const request of requests) {
    const prefixes = prefixesOf(request);
    const marked = prefixes.filter(({ writePrice, tokens }) => writePrice && tokens >= SHORTEST_ENTRY);
    const searched = marked.flatMap((mark) => prefixes.slice(0, prefixes.indexOf(mark) + 1).slice(-BLOCKS_SEARCHED));
    let paidFor = Math.max(0, ...searched.filter(({ key }) => cached.has(key)).map(({ tokens }) => tokens));
    total += paidFor * PRICE.read;
    for (const { key, tokens, writePrice = 1 } of marked) {
      cached.add(key);
      if (tokens > paidFor) total += (tokens - paidFor) * writePrice;
      paidFor = Math.max(paidFor, tokens);
    }
    total += (prefixes.at(-1)?.tokens ?? 0) - paidFor;
  }
  return Math.round(total);
}

function prefixesOf({ model, tools = [], system = [], messages }: Request): Prefix[] {
  const blocks = [
    ...tools.filter((tool) => !tool.defer_loading),
    // Claude Code's billing line differs with each session, and is not part of the prompt.
    ...system.filter(({ text }) => !text?.startsWith("x-anthropic-billing-header")),
    ...messages.flatMap(({ content }): Block[] =>
      typeof content === "string" ? [{ type: "text", text: content } as Block] : content,
    ),
  ];
  const hash = createHash("sha256").update(model);
  let bytes = 0;
  return blocks.map(({ cache_control, ...content }) => {
    const json = JSON.stringify(content);
    bytes += Buffer.byteLength(json);
    const writePrice = cache_control && PRICE.write[cache_control.ttl ?? "5m"];
    return { key: hash.update(json).copy().digest("hex"), tokens: bytes / 4, writePrice };
  });
}
