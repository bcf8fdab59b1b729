import { isSecretName } from "./secrets.ts";

/** What an enclosing turn or agent session sets. Inherited, they would speak for another agent or change the CLI's mode. */
const SESSION_VARIABLES = new RegExp(
  `^(${[
    "ROUNDS_(AGENT|PHASE|TASK|TURN|TURN_MARK|WORKSPACE)",
    "CLAUDECODE",
    "CLAUDE_PID",
    "CLAUDE_CODE_(SESSION_ID|CHILD_SESSION|ENTRYPOINT|MESSAGING_\\w+|SSE_PORT|EFFORT_LEVEL|SIMPLE|SKIP_PROMPT_HISTORY)",
    "CODEX_(THREAD_ID|SANDBOX\\w*)",
    "GEMINI_CLI",
    "COPILOT_(ALLOW_ALL|CLI|AGENT_SESSION_ID)",
  ].join("|")})$`,
);

const PROVIDER_PREFIX = /^(ANTHROPIC|CLAUDE|OPENAI|AZURE_OPENAI|CODEX|GEMINI|COPILOT)_/;
const OTHER_PROVIDER_KEYS = ["GOOGLE_API_KEY", "AWS_BEARER_TOKEN_BEDROCK", "GH_TOKEN", "GITHUB_TOKEN"];

export function agentEnvironment(): NodeJS.ProcessEnv {
  return environmentWithout((name) => SESSION_VARIABLES.test(name));
}

/** Checks run code that agents wrote, so they get no key that pays for a model. */
export function shellEnvironment(): NodeJS.ProcessEnv {
  return environmentWithout((name) => SESSION_VARIABLES.test(name) || isProviderKey(name));
}

function isProviderKey(name: string): boolean {
  return OTHER_PROVIDER_KEYS.includes(name) || (PROVIDER_PREFIX.test(name) && isSecretName(name));
}

function environmentWithout(drops: (name: string) => boolean): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !drops(name)));
}
