import type { ProviderName } from "./role.ts";

/** What a provider can do. Code outside a provider's own folder checks this, and never the provider's name. */
export interface Abilities {
  /** What takes a turn: a model in an agent CLI, a program of the user's, or a person. */
  takenBy: "model" | "program" | "person";
  /** The role's `command` says what to start. */
  needsCommand: boolean;
  /** It can run an agent's shell commands in an OS sandbox. */
  sandbox: boolean;
  /** It can say what a turn cost in dollars, so a dollar limit can hold. */
  reportsDollars: boolean;
  /** It understands a role's `allow` rules. */
  allowRules: boolean;
  /** How its agent reports. `either`: it is offered the MCP tools, and may not take them. */
  reportsBy: "tools" | "commands" | "either";
  /** It has a terminal session in which the user can talk to an agent. */
  interactive: boolean;
}

const AGENT_CLI = {
  takenBy: "model",
  needsCommand: false,
  interactive: true,
  allowRules: true,
  reportsBy: "tools",
} as const;
const NO_MODEL = {
  sandbox: false,
  reportsDollars: false,
  interactive: false,
  allowRules: false,
  reportsBy: "commands",
} as const;

export const ABILITIES: Record<ProviderName, Abilities> = {
  claude: { ...AGENT_CLI, sandbox: true, reportsDollars: true },
  codex: { ...AGENT_CLI, sandbox: true, reportsDollars: false, allowRules: false },
  gemini: { ...AGENT_CLI, sandbox: false, reportsDollars: false },
  copilot: { ...AGENT_CLI, sandbox: false, reportsDollars: false },
  acp: {
    ...AGENT_CLI,
    sandbox: false,
    reportsDollars: true,
    needsCommand: true,
    interactive: false,
    reportsBy: "either",
  },
  command: { ...NO_MODEL, takenBy: "program", needsCommand: true },
  manual: { ...NO_MODEL, takenBy: "person", needsCommand: false },
};

/** The provider of a role that names none. */
export const DEFAULT_PROVIDER = "claude" satisfies ProviderName;
/** The provider of an agent that is given a command and no provider. */
export const SHELL_PROVIDER = "command" satisfies ProviderName;

/** A role, a member of the team, or nothing for a name that is not on it. */
type Agent = { provider: ProviderName } | undefined;

const takenBy = (agent: Agent): Abilities["takenBy"] | undefined => agent && ABILITIES[agent.provider].takenBy;

/** It needs a login, gets the MCP tools, and is bound by `permissions`. */
export const isModel = (agent: Agent): boolean => takenBy(agent) === "model";

/** It runs with the user's rights, and a clean exit ends its turn. */
export const isProgram = (agent: Agent): boolean => takenBy(agent) === "program";

/** No process is started for it. */
export const isPerson = (agent: Agent): boolean => takenBy(agent) === "person";
