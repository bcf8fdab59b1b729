import type { Launch } from "../launch.ts";
import { parseJson } from "../output/json.ts";
import type { Command, ProviderEvent, Reader } from "../provider.ts";
import { MCP_SERVER_FAILED } from "../start/mcp-server.ts";
import { MODES } from "./access.ts";
import { type ControlRequest, controlResponse } from "./control.ts";
import { type Call, denialOf, sandboxDenials } from "./denial.ts";
import { outcomeOf, type Result, refusedAtStart, type Signs, UNREACHABLE } from "./outcome.ts";
import { limitOf, type RateLimit, reportOf } from "./rate-limit.ts";
import { type ModelUsage, type Request, SpendMeter } from "./spend.ts";

type Block =
  | { type: "text"; text: string }
  | ({ type: "tool_use"; id: string } & Call)
  | { type: "tool_result"; tool_use_id: string; content?: string | { text?: string }[]; is_error?: boolean };

const HOUR_MS = 60 * 60_000;

interface Event extends Result, ControlRequest {
  type?: string;
  uuid?: string;
  session_id?: string;
  error?: string;
  model?: string;
  fallback_model?: string;
  /** Set on what a subagent does. */
  parent_tool_use_id?: string | null;
  tasks?: unknown[];
  message?: Request & { id?: string; content?: string | Block[] };
  mcp_servers?: { name: string; status: string }[];
  rate_limit_info?: RateLimit;
  model_usage_since_last_result?: Record<string, ModelUsage>;
  permissionMode?: string;
  tool_use_id?: string;
  decision_reason_type?: string;
}

export function claudeReader(launch: Launch, _command: Command, write: (text: string) => void): Reader {
  const tools = launch.tools?.();
  const meter = new SpendMeter();
  const calls = new Map<string | undefined, Call>();
  const signs: Signs = {};
  let background = 0;
  let ended = false;
  let hasResult = false;
  let idle = false;
  let lastMessage: string | undefined;
  let cacheMs: number | undefined;

  function* denied(id: string | undefined, final: boolean): Generator<ProviderEvent> {
    const call = calls.get(id);
    if (call) yield { kind: "denied", denial: denialOf(call, launch, final) };
  }

  function* read(event: Event): Generator<ProviderEvent> {
    if (event.message && !event.parent_tool_use_id) lastMessage = event.uuid;
    switch (event.type) {
      case "control_request":
        return void controlResponse(event, tools).then(write);
      case "system":
        if (event.subtype === "api_retry") signs.retrying = true;
        if (event.subtype === "background_tasks_changed") background = event.tasks?.length ?? 0;
        if (event.subtype === "init") idle = false;
        // With its input open, the process would not exit when its last background command has gone.
        if (event.subtype === "background_tasks_changed" && idle && background === 0) yield { kind: "closing" };
        if (event.subtype === "init" && hasResult)
          yield ended ? { kind: "fatal", outcome: { kind: "exited" } } : { kind: "continued" };
        else if (event.subtype === "init") yield { kind: "spend", spend: meter.spend };
        if (event.subtype !== "permission_denied") return yield* readSystem(event, launch);
        return yield* denied(event.tool_use_id, ["rule", "safetyCheck"].includes(event.decision_reason_type ?? ""));
      case "assistant":
        signs.error = event.error;
        // A failed request's text comes from the CLI, not from the agent.
        if (event.error) return;
        signs.retrying = false;
        meter.add(event.message?.id, { model: event.message?.model, usage: event.message?.usage });
        for (const block of blocksOf(event)) {
          if (block.type === "text" && !event.parent_tool_use_id) yield { kind: "text", text: block.text };
          if (block.type !== "tool_use") continue;
          calls.set(block.id, block);
          yield { kind: "tool-call", tool: block.name, input: block.input };
        }
        if (event.message?.usage?.cache_creation?.ephemeral_1h_input_tokens) cacheMs = HOUR_MS;
        return yield { kind: "spend", spend: meter.spend };
      case "user":
        for (const block of blocksOf(event)) {
          if (block.type !== "tool_result") continue;
          const text = textOf(block.content);
          ended ||= !block.is_error && calls.get(block.tool_use_id)?.name === "mcp__rounds__end_turn";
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
        signs.limit = info.status === "rejected" ? info : undefined;
        // A subscription's requests are cached for an hour, unless paid credits are in use.
        cacheMs = info.overageInUse ? undefined : HOUR_MS;
        yield { kind: "subscription", report: reportOf(info) };
        // Each further request of this very turn would be billed.
        if (info.isUsingOverage) yield { kind: "fatal", outcome: limitOf(info) };
        return;
      }
      case "result": {
        if (event.model_usage_since_last_result)
          yield { kind: "spend", spend: meter.addReported(event.model_usage_since_last_result) };
        const outcome = outcomeOf(event, signs);
        hasResult = true;
        idle = true;
        if (event.session_id && lastMessage) yield { kind: "session", id: event.session_id, lastMessage, cacheMs };
        // A command in the background keeps the process alive, and its end would start another paid exchange.
        if (background > 0 && (ended || outcome.kind !== "exited")) return yield { kind: "fatal", outcome };
        return yield { kind: "outcome", outcome, waits: background > 0 };
      }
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
  if (event.subtype === "model_fallback" && event.fallback_model) yield { kind: "model", model: event.fallback_model };
  if (event.subtype !== "init") return;
  if (event.model) yield { kind: "model", model: event.model };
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
