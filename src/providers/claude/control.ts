import type { McpMessage, ToolServer } from "../launch.ts";

/** What Claude Code asks of the process that started it, in `stream-json` mode. */
export interface ControlRequest {
  request_id?: string;
  request?: { subtype?: string; message?: McpMessage };
}

/** The line that answers a request. Claude Code waits for one, also after a notification. */
export async function controlResponse({ request_id, request }: ControlRequest, tools?: ToolServer): Promise<string> {
  const answer = async (): Promise<object> => {
    if (request?.subtype !== "mcp_message" || !request.message || !tools)
      throw new Error(`rounds does not answer ${request?.subtype}`);
    const reply = (await tools(request.message)) ?? { jsonrpc: "2.0", id: 0, result: {} };
    return { subtype: "success", response: { mcp_response: reply } };
  };
  const response = await answer().catch((error) => ({ subtype: "error", error: String(error) }));
  return `${JSON.stringify({ type: "control_response", response: { ...response, request_id } })}\n`;
}
