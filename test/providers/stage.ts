import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { roleSchema } from "../../src/core/protocol/settings/role.ts";
import { runLaunch } from "../../src/providers/run-launch.ts";
import { openWorkspace } from "../../src/store/workspace.ts";
import { ROUNDS } from "../support/project.ts";
import { scratchFolder } from "../support/scratch.ts";
import { type Asked, scriptedModel, steps } from "../support/scripted-model.ts";
import { DUMMY_KEY, scrubbedEnv } from "../support/scrubbed-env.ts";
import { standInClaude } from "../support/stand-in-claude.ts";
import { useEnv } from "../support/use-env.ts";

export const LOOKED_UP = "No open tasks.";

const ACP_AGENTS = {
  opencode: { cli: "opencode", role: { provider: "acp", command: "opencode acp" } },
  "gemini-acp": { cli: "gemini", role: { provider: "acp", command: "gemini --acp" } },
};

/** The pinned CLI and the role's settings for a provider, or for one of the agents that speak ACP. */
export const agentUnderTest = (name) => ACP_AGENTS[name] ?? { cli: name, role: { provider: name } };

export function put(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof text === "string" ? text : JSON.stringify(text), { mode: 0o755 });
  return path;
}

export function isAlive(pid) {
  try {
    return !execFileSync("ps", ["-o", "stat=", "-p", String(pid).trim()], { encoding: "utf8" })
      .trim()
      .startsWith("Z");
  } catch {
    return false;
  }
}

/**
 * A project with one agent, a scratch home and a scripted model. `run(replies, changes)` is one launch in it.
 * With `standIn`, Claude Code is the stand-in.
 */
export async function stage(name, { folder = "project", loggedIn = true, standIn = false } = {}) {
  const { cli, role: base } = agentUnderTest(name);
  const root = scratchFolder("rounds-providers-");
  const home = join(root, "home");
  const project = join(root, folder);
  const workspace = join(project, "system-agents");
  const transcript = join(root, "transcripts", "turn.jsonl");
  const general = join(workspace, "chatrooms", "general");
  const identity = { ROUNDS_AGENT: "alice", ROUNDS_WORKSPACE: workspace };
  let script = steps();
  let round = 0;
  let model: { requests: Asked[] };
  if (standIn) {
    useEnv({ ...scrubbedEnv(home, { clis: [] }), ANTHROPIC_API_KEY: DUMMY_KEY });
    model = await standInClaude(home, (asked) => script(asked));
  } else {
    model = await scriptedModel((asked) => script(asked));
    onTestFinished(() => model.close());
    useEnv(scrubbedEnv(home, { model, loggedIn, clis: cli === "command" ? [] : [cli] }));
  }
  put(join(workspace, "tasks", "board.yaml"), "tasks: []\n");
  put(join(workspace, "bot", "journal.jsonl"), "");
  put(join(workspace, "agents", "alice", "role.md"), "You are alice.\n");
  mkdirSync(general, { recursive: true });
  execFileSync("git", ["init", "--quiet", project]);

  const launch = ({ role, text = "", ...changes } = {}) => ({
    role: { ...roleSchema.parse({ ...base, ...role }), name: "alice", text: "" },
    settings: { args: [], env: {} },
    cwd: project,
    protect: [workspace],
    agentFolder: join(workspace, "agents", "alice"),
    scratch: openWorkspace(workspace).local("alice"),
    permissions: role?.permissions ?? "edit",
    allow: [],
    checks: [],
    uses: [],
    instructions: "You are alice, who keeps the lighthouse.",
    prompt: `# Round ${++round}, execute: alice, T-001\n${text}`,
    env: { ...identity, ROUNDS_TURN_MARK: crypto.randomUUID() },
    budget: { tokens: 1_000_000 },
    ...changes,
  });

  async function run(replies, changes = {}, supervision = {}) {
    script = Array.isArray(replies) ? steps(...replies) : replies;
    const progress = [];
    const before = model.requests.length;
    const result = await runLaunch(launch(changes), {
      timeoutMs: 90_000,
      silenceMs: 90_000,
      signal: new AbortController().signal,
      transcript,
      onProgress: (update) => progress.push(update),
      ...supervision,
    });
    return { ...result, progress, requests: model.requests.slice(before) };
  }

  return {
    root,
    home,
    project,
    workspace,
    transcript,
    model,
    launch,
    run,
    path: (name) => join(project, name),
    pidsWith: (...texts) =>
      execFileSync("ps", ["-A", "-ww", "-o", "pid=,command="], { encoding: "utf8" })
        .split("\n")
        .filter((line) => texts.some((text) => line.includes(text)))
        .map((line) => Number.parseInt(line, 10)),
    has: (name) => existsSync(join(project, name)),
    text: (name) => readFileSync(join(project, name), "utf8"),
    /** Stands for an MCP server of the user's own: its `look_up` answers `LOOKED_UP`. */
    otherServer: { command: process.execPath, args: [ROUNDS, "mcp"], env: identity },
    /** The text of each message that was posted to `general`. */
    posted: () =>
      readdirSync(general)
        .filter((name) => name.endsWith(".md"))
        .map((name) => readFileSync(join(general, name), "utf8")),
  };
}
