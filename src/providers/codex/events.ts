import type { Launch } from "../launch.ts";
import { loginRefused, outcomeOfError } from "../output/http-outcome.ts";
import { parseJson } from "../output/json.ts";
import { sessionSpend, tokenSpend } from "../output/token-spend.ts";
import type { Cli, ProviderEvent, Reader } from "../provider.ts";
import { MCP_SERVER_FAILED } from "../start/mcp-server.ts";
import { digestOf } from "./command.ts";
import { codexHome } from "./config.ts";
import { subscriptionReport } from "./subscription.ts";

interface Item {
  type?: string;
  status?: string;
  text?: string;
  command?: string;
  aggregated_output?: string;
  server?: string;
  tool?: string;
  arguments?: unknown;
  result?: { content?: { text?: string }[] } | null;
  error?: { message?: string } | null;
  changes?: { path: string }[];
}

interface Event {
  type?: string;
  thread_id?: string;
  item?: Item;
  message?: string;
  error?: { message?: string };
  usage?: { input_tokens?: number; cached_input_tokens?: number; output_tokens?: number };
}

export function codexReader(launch: Launch, cli: Cli, env: NodeJS.ProcessEnv): Reader {
  const startedAt = Date.now();
  let thread = "";

  function read({ type, item = {}, ...event }: Event): ProviderEvent[] {
    switch (type) {
      case "thread.started":
        thread = event.thread_id ?? "";
        return [
          { kind: "session", id: thread, tokens: launch.resume?.tokens, instructions: digestOf(launch) },
          tokenSpend(0),
        ];
      case "item.started":
        return started(item);
      case "item.completed":
        return completed(item);
      case "turn.completed": {
        const { input_tokens = 0, cached_input_tokens = 0, output_tokens = 0 } = event.usage ?? {};
        const total = input_tokens - cached_input_tokens + output_tokens;
        return [...sessionSpend(launch, thread, total), { kind: "outcome", outcome: { kind: "exited" } }];
      }
      // `error` events are ignored: they only report a retry, after a token refresh or a fallback from WebSocket to
      // HTTPS.
      case "turn.failed": {
        const message = event.error?.message ?? "";
        const outcome = message.includes("Missing environment variable")
          ? loginRefused(cli)
          : outcomeOfError(cli, message);
        return [{ kind: "outcome", outcome }];
      }
      default:
        return [];
    }
  }

  return {
    line: (line) => read(parseJson<Event>(line) ?? {}),
    end(code, errors) {
      const report = thread && subscriptionReport(codexHome(env), thread, startedAt);
      if (report) return [{ kind: "subscription", report }];
      if (!code) return [];
      if (/no rollout found/.test(errors)) return [{ kind: "outcome", outcome: { kind: "lost-session" } }];
      return /required MCP servers? failed/.test(errors) ? [{ kind: "outcome", outcome: MCP_SERVER_FAILED }] : [];
    },
  };
}

function started(item: Item): ProviderEvent[] {
  if (item.type === "command_execution")
    return [{ kind: "tool-call", tool: "Shell", input: { command: item.command } }];
  if (item.type !== "mcp_tool_call") return [];
  return [{ kind: "tool-call", tool: `mcp__${item.server}__${item.tool}`, input: item.arguments }];
}

function completed(item: Item): ProviderEvent[] {
  const result = (text = ""): ProviderEvent[] => [{ kind: "tool-result", text, failed: item.status === "failed" }];
  switch (item.type) {
    case "agent_message":
      return [{ kind: "text", text: item.text ?? "" }];
    case "command_execution":
      return result(item.aggregated_output);
    case "mcp_tool_call":
      return result(item.error?.message ?? item.result?.content?.map((part) => part.text).join("\n"));
    case "file_change":
      return (item.changes ?? []).map(({ path }) => ({ kind: "tool-call", tool: "Edit", input: { path } }));
    default:
      return [];
  }
}
