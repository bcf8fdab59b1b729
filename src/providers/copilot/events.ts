import { readOrEmpty } from "../../system/files/files.ts";
import { denialOf } from "../access/shell-rules.ts";
import type { Launch } from "../launch.ts";
import { loginRefused, outcomeOfError } from "../output/http-outcome.ts";
import { parseJson } from "../output/json.ts";
import { sessionSpend, tokenSpend } from "../output/token-spend.ts";
import type { Cli, ProviderEvent, Reader } from "../provider.ts";
import { MCP_SERVER_FAILED } from "../start/mcp-server.ts";
import { EDIT_TOOLS, usageFile } from "./command.ts";

interface Data {
  servers?: { name: string; status: string }[];
  content?: string;
  toolCallId?: string;
  toolName?: string;
  arguments?: Record<string, unknown>;
  success?: boolean;
  result?: { content?: string };
  error?: { code?: string; message?: string };
  errorType?: string;
  message?: string;
  statusCode?: number;
  errorMessage?: string;
  retryAttempt?: number;
  source?: string;
}

interface Event {
  type?: string;
  data?: Data;
  exitCode?: number;
}

interface UsageFile {
  modelMetrics?: Record<string, { usage?: { inputTokens?: number; outputTokens?: number; cacheReadTokens?: number } }>;
}

export function copilotReader(launch: Launch, cli: Cli, session: string): Reader {
  const calls = new Map<string | undefined, Data>();

  function* read({ type, data = {}, exitCode }: Event): Generator<ProviderEvent> {
    switch (type) {
      case "session.mcp_servers_loaded":
        if (data.servers?.some(({ name, status }) => name === "rounds" && status === "failed"))
          yield { kind: "fatal", outcome: MCP_SERVER_FAILED };
        return;
      case "user.message":
        yield { kind: "session", id: session, tokens: launch.resume?.tokens };
        return yield tokenSpend(0);
      case "assistant.message":
        if (data.content) yield { kind: "text", text: data.content };
        return;
      case "tool.execution_start":
        calls.set(data.toolCallId, data);
        return yield { kind: "tool-call", tool: data.toolName ?? "", input: data.arguments };
      case "tool.execution_complete": {
        const { toolName: tool = "", arguments: input = {} } = calls.get(data.toolCallId) ?? {};
        if (data.error?.code === "denied")
          yield { kind: "denied", denial: denialOf(launch, tool, input, EDIT_TOOLS.includes(tool)) };
        return yield {
          kind: "tool-result",
          text: data.result?.content ?? data.error?.message ?? "",
          failed: !data.success,
        };
      }
      case "model.call_failure": {
        // Fail now, as the CLI would keep retrying for a minute.
        const outcome = outcomeOfError(cli, data.errorMessage ?? "", data.statusCode);
        if (data.source === "top_level" && data.retryAttempt && outcome.kind === "overload")
          yield { kind: "fatal", outcome };
        return;
      }
      case "session.error":
        if (data.errorType === "quota") return yield { kind: "fatal", outcome: { kind: "usage-limit" } };
        if (data.errorType === "authentication") return yield { kind: "fatal", outcome: loginRefused(cli) };
        return yield { kind: "outcome", outcome: outcomeOfError(cli, data.message ?? "", data.statusCode) };
      case "result":
        if (exitCode === 0) yield { kind: "outcome", outcome: { kind: "exited" } };
        return yield { kind: "closing" };
    }
  }

  return {
    line: (line) => [...read(parseJson<Event>(line) ?? {})],
    end(code, errors) {
      if (code && errors.includes("No session, task, or name matched"))
        return [{ kind: "outcome", outcome: { kind: "lost-session" } }];
      if (code && /No authentication/i.test(errors)) return [{ kind: "outcome", outcome: loginRefused(cli) }];
      const models = Object.values(parseJson<UsageFile>(readOrEmpty(usageFile(launch)))?.modelMetrics ?? {});
      const counts = models.map(
        ({ usage }) => (usage?.inputTokens ?? 0) - (usage?.cacheReadTokens ?? 0) + (usage?.outputTokens ?? 0),
      );
      return counts.length > 0
        ? sessionSpend(
            launch,
            session,
            counts.reduce((sum, count) => sum + count),
          )
        : [];
    },
  };
}
