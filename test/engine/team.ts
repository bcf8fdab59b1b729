// Projects with tasks on the board, for the tests of a run's limits, faults and steering.
import { chmodSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { processTable } from "../../src/system/process/table.ts";
import { project, until } from "../support/project.ts";
import { endTurn, scriptedModel } from "../support/scripted-model.ts";
import { standInClaude } from "../support/stand-in-claude.ts";

/**
 * One task for each name in `tasks`. The agents' Claude Code follows a script: the real CLI with `model`, and the
 * stand-in with `standIn`.
 */
export async function team({ tasks = ["alice"], agents = { alice: {} }, model: script, standIn, ...options } = {}) {
  let model = script && (await scriptedModel((asked) => script(asked, p)));
  if (model) onTestFinished(model.close);
  const mark = crypto.randomUUID();
  const p = await project({ agents, model, ...options, env: { TEST_MARK: mark, ...options.env } });
  if (standIn) model = await standInClaude(p.home, (asked) => standIn(asked, p));
  for (const name of tasks) await p.ok("task", "add", `Work for ${name}`, "--assignee", name);
  return Object.assign(p, {
    model,
    ends: () => p.events("turn-ended").map(({ end }) => end),
    outcomes: () => p.ends().map(({ outcome }) => outcome.kind),
    agentStatus: async (name) => (await p.json("status")).agents.find((agent) => agent.name === name),
    has: (file) => existsSync(p.at(file)),
    /** Every process that this project's commands started and that still lives. */
    processes: () => processTable(`TEST_MARK=${mark}`).filter(({ marked }) => marked),
    /** Starts a command, and gives `says`, which waits for words in its output. */
    watch(...args) {
      const child = p.start(args);
      let output = "";
      child.all.on("data", (chunk) => {
        output += chunk;
      });
      return Object.assign(child, { says: (words) => until(() => output.includes(words)) });
    },
  });
}

export const report = ({ task }, more = {}) =>
  endTurn({ summary: "done", messages: [{ type: "task-done", ref: task, subject: "done" }], ...more });

/** Puts a `claude` on the PATH that is logged in to a subscription, which an API key cannot play, and prints `events`. */
export function subscription(p, ...events) {
  const path = join(p.home, "bin", "claude");
  const usage = { opus: { costUSD: 30, inputTokens: 1000 } };
  const result = { type: "result", model_usage_since_last_result: usage };
  const lines = events.map((event) => {
    if (typeof event === "string") return event;
    return `echo '${JSON.stringify("is_error" in event ? { ...result, ...event } : event)}'`;
  });
  writeFileSync(
    path,
    `#!/bin/sh
case "$1" in --version) echo 2.1.358; exit;; auth) echo '{"loggedIn":true,"authMethod":"claude.ai"}'; exit;; esac
echo "$*" >> "$HOME/launches"
${lines.join("\n")}
`,
  );
  chmodSync(path, 0o755);
  return () => readFileSync(join(p.home, "launches"), "utf8").trimEnd().split("\n");
}

export const rateLimit = (rate_limit_info) => ({ type: "rate_limit_event", rate_limit_info });

/** A shell line that leaves a grandchild in a session of its own, deaf to SIGINT and SIGTERM. */
export const STUBBORN = `node -e '
const deaf = "for (const s of [process.argv[1], process.argv[2]]) process.on(s, () => {}); fs.writeFileSync(process.env.HOME + process.argv[3], process.argv[3]); setInterval(() => {}, 1e3)";
child_process.spawn(process.execPath, ["-e", deaf, "SIGINT", "SIGTERM", "/stubborn"], { detached: true, stdio: "ignore" }).unref()'`
  .replace("\n", "")
  .replace("\n", " ");

export const stubbornLives = (p) => until(() => existsSync(join(p.home, "stubborn")));
