import type { Denial, Outcome, Spend } from "../core/protocol/outcome.ts";
import type { ProviderSettings } from "../core/protocol/settings/config.ts";
import type { Permissions, Role } from "../core/protocol/settings/role.ts";
import type { SubscriptionReport } from "../core/protocol/subscription.ts";
import type { SandboxPolicy } from "../system/sandbox/policy.ts";
import type { ProviderEvent } from "./provider.ts";

/** All that a provider needs to start one process of a turn. */
export interface Launch {
  role: Role;
  settings: ProviderSettings;
  /** The project, or the agent's worktree. */
  cwd: string;
  /** The user's own project folder. Unset: `cwd`. */
  project?: string;
  /** Folders that the agent may read and no file tool may write: the workspace, and its checked-out copy. */
  protect: string[];
  /** `agents/<folder>`, which holds the agent's own `.claude/skills`. */
  agentFolder: string;
  /** A private folder for files that the provider must be given. It lasts across the agent's turns. */
  scratch: string;
  /** The role's level holds for execute turns only. */
  permissions: Permissions;
  /** Set if its shell commands run in the sandbox. */
  sandbox?: SandboxPolicy;
  /** `Bash(…)` rules for the commands that run outside that sandbox. */
  outside?: string[];
  /** The hosts that the user has opened. */
  domains?: string[];
  /** Tool rules beyond `permissions`. Empty in plan and review turns. */
  allow: string[];
  /** The shell lines of the configured checks, which it may run even when read-only. Empty in a plan turn. */
  checks: string[];
  /** The role's `uses` with the config's. */
  uses: string[];
  /** The system instructions: the protocol, the role and the user's rules. */
  instructions: string;
  prompt: string;
  /** The end of `prompt` that says what the agent may do, which is the same for each of its tasks. */
  access?: string;
  /**
   * The session to go on with. With `fork`, a new session starts from a copy of it. With `rewindTo`, all that came after
   * that message is left out.
   */
  resume?: Session & { fork?: boolean; rewindTo?: string };
  /** It only fills the prompt cache. It stops after the model's first answer, and its transcript is not kept. */
  isPrimer?: boolean;
  /** `ROUNDS_AGENT` and its like, for the process and for the MCP server. */
  env: Record<string, string>;
  budget: { usd?: number; tokens: number };
  /** Unset: `rounds mcp` of this installation. */
  mcpCommand?: string[];
  /** Starts an MCP server in this process. A provider that can talk to one uses it in place of `mcpCommand`. */
  tools?(): ToolServer;
}

/** A JSON-RPC request, or without `id` a notification. */
export interface McpMessage {
  id?: string | number;
  method?: string;
}

/** Gives the response to a request, and nothing for a notification. */
export type ToolServer = (message: McpMessage) => Promise<object | undefined>;

export interface Session {
  id: string;
  /** The size of the conversation so far, which every request of a resumed turn carries again. */
  bytes: number;
  /** The id of its latest message, if a session can be rewound to it. */
  lastMessage?: string;
  /** How long the provider caches its prompt. Unset: five minutes. */
  cacheMs?: number;
  /** Tokens over the whole session, for providers that only report that. */
  tokens?: number;
  /** A digest of the instructions that it has seen, for providers that ignore new ones on resume. */
  instructions?: string;
  /** Dollars over the whole session, and the folder that it began in, for providers that need them. */
  usd?: number;
  cwd?: string;
}

export interface Supervision {
  timeoutMs: number;
  silenceMs: number;
  /** How long a CLI may take to exit after its result. Unset: 10 seconds. */
  graceMs?: number;
  /** Aborting ends the whole process tree, and the outcome is `interrupted`. */
  signal: AbortSignal;
  /** The file that this turn's transcript is appended to. */
  transcript: string;
  onProgress(progress: Progress): void;
  onEvent?(event: ProviderEvent): void;
}

export interface Progress {
  /** One line, such as `Edit src/app.ts`. */
  activity: string;
  spend: Spend;
  session?: Session;
}

export interface LaunchResult {
  outcome: Outcome;
  /** This process alone, with `turns: 1`. */
  spend: Spend;
  lastWords: string;
  denied: Denial[];
  session?: Session;
  /** The model that the CLI says it ran. */
  model?: string;
  subscription?: SubscriptionReport;
}

/** `unknown`: an agent that does not say, and so may be billed. */
export const PAYERS = ["api-key", "subscription", "unknown", "none"] as const;

export type Payer = (typeof PAYERS)[number];

export const mayBeBilled = (payer: Payer): boolean => payer === "api-key" || payer === "unknown";

/** What `doctor` and the start of a run learn of a provider without a model request. */
export type Probe =
  | { kind: "ready"; version?: string; tested?: string; payer: Payer; note?: string }
  | { kind: "unusable"; detail: string };
