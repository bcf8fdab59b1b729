import { denialOf } from "../access/shell-rules.ts";
import { userServers } from "../access/uses.ts";
import type { Launch } from "../launch.ts";
import { loginRefused, outcomeOfError } from "../output/http-outcome.ts";
import { parseJson } from "../output/json.ts";
import { tokenSpend } from "../output/token-spend.ts";
import type { Cli, ProviderEvent, Reader } from "../provider.ts";
import { MCP_SERVER_FAILED } from "../start/mcp-server.ts";

interface Event {
  type?: string;
  session_id?: string;
  model?: string;
  role?: string;
  content?: string;
  tool_name?: string;
  tool_id?: string;
  parameters?: Record<string, unknown>;
  status?: string;
  output?: string;
  error?: { type?: string; message?: string };
  stats?: { input_tokens?: number; output_tokens?: number; cached?: number };
}

const EXIT_LOGIN = 41;
const HTTP_STATUSES = [401, 403, 404, 413, 429, 500, 502, 503, 504];

export function geminiReader(launch: Launch, cli: Cli): Reader {
  const calls = new Map<string | undefined, Event>();
  let words = "";
  let failure: string | undefined;
  const servers = userServers(launch);

  /** Text is streamed in chunks, and is complete once any other event arrives. */
  function* said(): Generator<ProviderEvent> {
    if (words) yield { kind: "text", text: words };
    words = "";
  }

  function* read(event: Event): Generator<ProviderEvent> {
    if (event.type === "message") {
      if (event.role === "assistant") words += event.content ?? "";
      return;
    }
    yield* said();
    const message = event.error?.message ?? "";
    switch (event.type) {
      case "init":
        yield { kind: "session", id: event.session_id ?? "" };
        if (event.model) yield { kind: "model", model: event.model };
        return yield tokenSpend(0);
      case "tool_use":
        calls.set(event.tool_id, event);
        return yield { kind: "tool-call", tool: event.tool_name ?? "", input: event.parameters };
      case "tool_result": {
        const { tool_name: tool = "", parameters = {} } = calls.get(event.tool_id) ?? {};
        const edit = tool === "write_file" || tool === "replace";
        // With no rule that could allow it, the shell is not even offered.
        const hidden = event.error?.type === "tool_not_registered" && (edit || tool === "run_shell_command");
        if (hidden || event.error?.type === "policy_violation")
          yield { kind: "denied", denial: denialOf(launch, tool, parameters, edit) };
        return yield { kind: "tool-result", text: event.output || message, failed: event.status === "error" };
      }
      case "result": {
        const { input_tokens = 0, output_tokens = 0, cached = 0 } = event.stats ?? {};
        yield tokenSpend(input_tokens - cached + output_tokens);
        if (event.status === "success") yield { kind: "outcome", outcome: { kind: "exited" } };
        else failure = message;
        yield { kind: "closing" };
      }
    }
  }

  return {
    line: (line) => [...read(parseJson<Event>(line) ?? {})],
    // The warning does not name the server, so it is fatal only when ours is the only one.
    errorLine: (line) =>
      line.startsWith("MCP issues detected") && servers !== "all" && servers.length === 0
        ? [{ kind: "fatal", outcome: MCP_SERVER_FAILED }]
        : [],
    end(code, errors) {
      if (code === EXIT_LOGIN) return [{ kind: "outcome", outcome: loginRefused(cli) }];
      if (code && errors.includes("Error resuming session"))
        return [{ kind: "outcome", outcome: { kind: "lost-session" } }];
      if (failure === undefined) return [...said()];
      // The exit code is the HTTP status, truncated to one byte.
      const status = HTTP_STATUSES.find((candidate) => candidate % 256 === code);
      return [{ kind: "outcome", outcome: outcomeOfError(cli, failure, status) }];
    },
  };
}
