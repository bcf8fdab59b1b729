import type { Permissions } from "../../core/protocol/settings/role.ts";
import type { Permitted } from "../access/shell-rules.ts";
import type { Session } from "../launch.ts";
import type { ProviderEvent } from "../provider.ts";
import type { McpServer } from "../start/mcp-server.ts";

/** What the ACP client is given on its standard input. */
export interface Job {
  /** The agent, as messages name it. */
  title: string;
  cwd: string;
  /** The parts of the opening message. */
  prompt: string[];
  resume?: Session;
  model?: string;
  effort?: string;
  server: McpServer;
  rules: Rules;
  budgetUsd?: number;
}

/** What permission requests are answered from. */
export interface Rules {
  level: Permissions;
  cwd: string;
  /** Folders that may be read beside `cwd`, and folders that may not be written. */
  readable: string[];
  protect: string[];
  commands: Permitted | "any";
  web: boolean;
  servers: "all" | string[];
}

/** One line of the ACP client's output. */
export type ClientEvent =
  | ProviderEvent
  /** A request that was refused. Which rule would grant it is worked out with the launch at hand. */
  | { kind: "refused"; tool: string; input: Record<string, unknown>; edit: boolean };
