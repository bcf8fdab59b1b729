import { InMemoryTransport, type JSONRPCMessage } from "@modelcontextprotocol/server";
import type { Turn } from "../core/board/turn.ts";
import type { ToolServer } from "../providers/launch.ts";
import type { Workspace } from "../store/workspace.ts";
import { toolServer } from "./server.ts";

/** Serves a turn's tools from the run's own process, which saves starting `rounds mcp` for it. */
export function toolsInProcess(workspace: Workspace, turn: Turn): ToolServer {
  const [client, transport] = InMemoryTransport.createLinkedPair();
  const waiting = new Map<unknown, (response: JSONRPCMessage) => void>();
  client.onmessage = (response) => "id" in response && waiting.get(response.id)?.(response);
  const connected = toolServer(workspace, { name: turn.agent, turn: turn.id, vouched: false }).connect(transport);

  return async (message) => {
    await connected;
    const { id } = message;
    const response = id === undefined ? undefined : new Promise<object>((resolve) => waiting.set(id, resolve));
    await client.send(message as JSONRPCMessage);
    return response?.finally(() => waiting.delete(id));
  };
}
