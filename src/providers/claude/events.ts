import { parseJson } from "../json.ts";
import type { Launch } from "../launch.ts";
import { MCP_SERVER_FAILED } from "../mcp-server.ts";
import { callLine } from "../one-line.ts";
import type { ProviderEvent, Reader } from "../provider.ts";
import { LOGIN_REFUSED, outcomeOf, type Result, type Signs } from "./outcome.ts";
import { estimatedSpend, type ModelUsage, type Request, reportedSpend } from "./spend.ts";

type Block =
  | { type: "text"; text: string }
  | { type: "tool_use"; name: string; input: unknown }
  | { type: "tool_result"; content?: string | { text?: string }[]; is_error?: boolean };

interface RateLimit {
  status?: string;
  resetsAt?: number;
  rateLimitType?: string;
  isUsingOverage?: boolean;
}

interface Event extends Result {
  type?: string;
  session_id?: string;
  error?: string;
  message?: Request & { id?: string; content?: string | Block[] };
  mcp_servers?: { name: string; status: string }[];
  rate_limit_info?: RateLimit;
  model_usage_since_last_result?: Record<string, ModelUsage>;
  permission_denials?: { tool_name: string; tool_input: Record<string, unknown> }[];
}

export function claudeReader(launch: Launch): Reader {
  const requests = new Map<string | undefined, Request>();
  const signs: Signs = {};

  function* read(event: Event): Generator<ProviderEvent> {
    switch (event.type) {
      case "system":
        return yield* readSystem(event);
      case "assistant":
        signs.error = event.error;
        // The text of a failed request is the CLI's, not the agent's.
        if (event.error) return;
        requests.set(event.message?.id, { model: event.message?.model, usage: event.message?.usage });
        yield* blocksOf(event);
        return yield { kind: "spend", spend: estimatedSpend(requests.values()) };
      case "user":
        return yield* blocksOf(event).filter((block) => block.kind === "tool-result");
      case "rate_limit_event": {
        const info = event.rate_limit_info ?? {};
        if (info.status === "rejected") signs.limit = { until: info.resetsAt && info.resetsAt * 1000 };
        return yield* cautionsOf(info);
      }
      case "result":
        if (event.model_usage_since_last_result)
          yield { kind: "spend", spend: reportedSpend(event.model_usage_since_last_result) };
        for (const call of event.permission_denials ?? [])
          yield {
            kind: "denied",
            denial: { call: callLine(call.tool_name, call.tool_input, launch.cwd), edit: false },
          };
        return yield { kind: "outcome", outcome: outcomeOf(event, signs) };
    }
  }

  return { line: (line) => [...read(parseJson<Event>(line) ?? {})], end: () => [] };
}

function* readSystem(event: Event): Generator<ProviderEvent> {
  if (event.subtype === "compact_boundary") yield { kind: "compacted" };
  if (event.subtype === "api_retry" && event.error === "authentication_failed")
    yield { kind: "fatal", outcome: LOGIN_REFUSED };
  if (event.subtype !== "init") return;
  if (event.session_id) yield { kind: "session", id: event.session_id };
  const status = event.mcp_servers?.find((server) => server.name === "rounds")?.status;
  if (status !== "connected" && status !== "pending") yield { kind: "fatal", outcome: MCP_SERVER_FAILED };
}

function blocksOf({ message }: Event): ProviderEvent[] {
  const blocks = Array.isArray(message?.content) ? message.content : [];
  return blocks.flatMap((block): ProviderEvent[] => {
    if (block.type === "text") return [{ kind: "text", text: block.text }];
    if (block.type === "tool_use") return [{ kind: "tool-call", tool: block.name, input: block.input }];
    if (block.type !== "tool_result") return [];
    const text = Array.isArray(block.content) ? block.content.map((part) => part.text).join("\n") : block.content;
    return [{ kind: "tool-result", text: text ?? "", failed: block.is_error ?? false }];
  });
}

function cautionsOf({ status, rateLimitType, isUsingOverage }: RateLimit): ProviderEvent[] {
  if (isUsingOverage)
    return [
      { kind: "caution", text: "the Claude subscription is used up, and further turns would be billed as overage" },
    ];
  if (status === "allowed_warning" && rateLimitType?.startsWith("seven_day"))
    return [{ kind: "caution", text: "the Claude subscription is close to its weekly limit" }];
  return [];
}
