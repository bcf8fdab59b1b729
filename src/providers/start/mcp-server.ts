import type { Outcome } from "../../core/protocol/outcome.ts";
import { roundsCommand } from "../../installation.ts";
import type { Launch } from "../launch.ts";

export interface McpServer {
  command: string;
  args: string[];
  env: Record<string, string>;
}

/** How an agent CLI starts the `rounds` MCP server for this turn. */
export function mcpServer(launch: Launch): McpServer {
  const [command = "", ...args] = launch.mcpCommand ?? [...roundsCommand, "mcp"];
  return { command, args, env: launch.env };
}

export const MCP_SERVER_FAILED: Outcome = {
  kind: "unusable",
  detail: "the rounds MCP server did not start, so the agent could not end its turn. Run `rounds mcp` to see why.",
};
