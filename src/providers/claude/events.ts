import type { Launch } from "../launch.ts";
import { parseJson } from "../output/json.ts";
import type { ProviderEvent, Reader } from "../provider.ts";
import { MCP_SERVER_FAILED } from "../start/mcp-server.ts";
import { MODES } from "./access.ts";
import { type Call, denialOf, sandboxDenials } from "./denial.ts";
import { LOGIN_REFUSED, outcomeOf, type Result, refusedAtStart, type Signs, UNREACHABLE } from "./outcome.ts";
import { estimatedSpend, type ModelUsage, type Request, reportedSpend } from "./spend.ts";

type Block =
  | { type: "text"; text: string }
  | ({ type: "tool_use"; id: string } & Call)
  | { type: "tool_result"; tool_use_id: string; content?: string | { text?: string }[]; is_error?: boolean };

interface RateLimit {
  status?: string;
  resetsAt?: number;
  rateLimitType?: string;
  overageStatus?: string;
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
  permissionMode?: string;
  tool_use_id?: string;
  decision_reason_type?: string;
}

export function claudeReader(launch: Launch): Reader {
  const requests = new Map<string | undefined, Request>();
  const calls = new Map<string | undefined, Call>();
  const signs: Signs = {};

  function* denied(id: string | undefined, final: boolean): Generator<ProviderEvent> {
    const call = calls.get(id);
    if (call) yield { kind: "denied", denial: denialOf(call, launch, final) };
  }

  function* read(event: Event): Generator<ProviderEvent> {
    switch (event.type) {
      case "system":
        if (event.subtype === "api_retry") signs.retrying = true;
        if (event.subtype === "init") yield { kind: "spend", spend: estimatedSpend(requests.values()) };
        if (event.subtype !== "permission_denied") return yield* readSystem(event, launch);
        return yield* denied(event.tool_use_id, ["rule", "safetyCheck"].includes(event.decision_reason_type ?? ""));
      case "assistant":
        signs.error = event.error;
        // The text of a failed request is the CLI's, not the agent's.
        if (event.error) return;
        signs.retrying = false;
        requests.set(event.message?.id, { model: event.message?.model, usage: event.message?.usage });
        for (const block of blocksOf(event)) {
          if (block.type === "text") yield { kind: "text", text: block.text };
          if (block.type !== "tool_use") continue;
          calls.set(block.id, block);
          yield { kind: "tool-call", tool: block.name, input: block.input };
        }
        return yield { kind: "spend", spend: estimatedSpend(requests.values()) };
      case "user":
        for (const block of blocksOf(event)) {
          if (block.type !== "tool_result") continue;
          const text = textOf(block.content);
          yield { kind: "tool-result", text, failed: block.is_error ?? false };
          for (const denial of sandboxDenials(calls.get(block.tool_use_id), text, !!block.is_error, launch))
            yield { kind: "denied", denial };
          // A file tool checks deny rules along with its input, and then no event reports the denial.
          if (block.is_error && text.includes("denied by your permission settings"))
            yield* denied(block.tool_use_id, true);
        }
        return;
      case "rate_limit_event": {
        const info = event.rate_limit_info ?? {};
        if (info.status === "rejected") signs.limit = { until: info.resetsAt && info.resetsAt * 1000 };
        yield* cautionsOf(info);
        // Each further request of this very turn would be billed.
        if (info.isUsingOverage) yield { kind: "fatal", outcome: { kind: "usage-limit", ...signs.limit } };
        return;
      }
      case "result":
        if (event.model_usage_since_last_result)
          yield { kind: "spend", spend: reportedSpend(event.model_usage_since_last_result) };
        return yield { kind: "outcome", outcome: outcomeOf(event, signs) };
    }
  }

  return {
    line: (line) => [...read(parseJson<Event>(line) ?? {})],
    end: (code, errors) =>
      code === null && signs.retrying
        ? [{ kind: "outcome", outcome: UNREACHABLE }]
        : code
          ? refusedAtStart(errors)
          : [],
  };
}

function* readSystem(event: Event, { permissions }: Launch): Generator<ProviderEvent> {
  if (event.subtype === "compact_boundary") yield { kind: "compacted" };
  if (event.subtype === "api_retry" && event.error === "authentication_failed")
    yield { kind: "fatal", outcome: LOGIN_REFUSED };
  if (event.subtype !== "init") return;
  if (event.session_id) yield { kind: "session", id: event.session_id };
  const status = event.mcp_servers?.find((server) => server.name === "rounds")?.status;
  if (status !== "connected" && status !== "pending") yield { kind: "fatal", outcome: MCP_SERVER_FAILED };
  if (event.permissionMode && event.permissionMode !== MODES[permissions]) {
    const detail = `Claude Code does not offer \`permissions: ${permissions}\` with this model, account or policy. Choose another level in the role.`;
    yield { kind: "fatal", outcome: { kind: "unusable", detail } };
  }
}

function blocksOf({ message }: Event): Block[] {
  return Array.isArray(message?.content) ? message.content : [];
}

function textOf(content: string | { text?: string }[] = ""): string {
  return Array.isArray(content) ? content.map((part) => part.text).join("\n") : content;
}

function cautionsOf({ status, rateLimitType, overageStatus, isUsingOverage }: RateLimit): ProviderEvent[] {
  if (isUsingOverage)
    return [
      { kind: "caution", text: "the Claude subscription is used up, and further turns would be billed as overage" },
    ];
  if (status === "allowed_warning" && rateLimitType?.startsWith("seven_day"))
    return [{ kind: "caution", text: "the Claude subscription is close to its weekly limit" }];
  if (status === "allowed_warning" && overageStatus?.startsWith("allowed"))
    return [{ kind: "caution", text: "the Claude subscription is close to the limit beyond which overage is billed" }];
  return [];
}
