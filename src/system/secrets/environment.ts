import { keepSecret } from "./redact.ts";
import { isSecretName } from "./secret-values.ts";

/**
 * Variables set by an enclosing turn or agent session. If inherited, they would impersonate another agent or change the
 * CLI's mode.
 */
const SESSION_VARIABLES = new RegExp(
  `^(${[
    "ROUNDS_(AGENT|PHASE|TASK|TURN|TURN_MARK|WORKSPACE)",
    "CLAUDECODE",
    "CLAUDE_PID",
    "CLAUDE_CODE_(SESSION_ID|CHILD_SESSION|ENTRYPOINT|MESSAGING_\\w+|SSE_PORT|EFFORT_LEVEL|SIMPLE|SKIP_PROMPT_HISTORY)",
    "CODEX_(THREAD_ID|SANDBOX\\w*)",
    "GEMINI_CLI(_IN_SHELL|_NESTED_SESSION)?",
    "COPILOT_(ALLOW_ALL|CLI|AGENT_SESSION_ID)",
  ].join("|")})$`,
);

const PROVIDER_PREFIX = /^(ANTHROPIC|CLAUDE|OPENAI|AZURE_OPENAI|CODEX|GEMINI|COPILOT)_/;
const GITHUB_TOKENS = ["GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"];
const OTHER_PROVIDER_KEYS = ["GOOGLE_API_KEY", "AWS_BEARER_TOKEN_BEDROCK", ...GITHUB_TOKENS];

/**
 * Variables that a config hands to a provider as its key, whatever they are called. They are in this process's own
 * environment, so on a worker the checks of every workspace must go without them.
 */
const keySources = new Set<string>();

export function noteReference(name: string, source: string, value: string): void {
  keepSecret(value);
  if (isProviderKey(name)) keySources.add(source);
}

export function isSessionVariable(name: string): boolean {
  return SESSION_VARIABLES.test(name);
}

export function agentEnvironment(): NodeJS.ProcessEnv {
  return environmentWithout(isSessionVariable);
}

/** Only the bot pushes and posts, so a turn gets no GitHub token unless its settings pass one. */
export const withoutGitHubTokens = (env: NodeJS.ProcessEnv, given: NodeJS.ProcessEnv): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(env).filter(([name]) => name in given || !GITHUB_TOKENS.includes(name)));

/** Checks run agents' code, so strip the API keys. */
export function shellEnvironment(): NodeJS.ProcessEnv {
  return environmentWithout((name) => isSessionVariable(name) || isProviderKey(name) || keySources.has(name));
}

function isProviderKey(name: string): boolean {
  return OTHER_PROVIDER_KEYS.includes(name) || (PROVIDER_PREFIX.test(name) && isSecretName(name));
}

function environmentWithout(drops: (name: string) => boolean): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !drops(name)));
}
