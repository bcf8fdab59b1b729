// Projects with tasks on the board, for the tests of a run's limits, faults and steering.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { processTable } from "../../src/system/process/table.ts";
import { project, until } from "../support/project.ts";
import { endTurn, scriptedModel } from "../support/scripted-model.ts";
import { standInClaude } from "../support/stand-in-claude.ts";

/**
 * One task for each name in `tasks`. The agents' Claude Code follows a script: the real CLI with `model`, and the
 * stand-in with `standIn`, which can have another `account`.
 */
export async function team({
  tasks = ["alice"],
  agents = { alice: {} },
  model: script,
  standIn,
  account,
  ...options
} = {}) {
  let model = script && (await scriptedModel((asked) => script(asked, p)));
  if (model) onTestFinished(model.close);
  const mark = crypto.randomUUID();
  const p = await project({ agents, model, ...options, env: { TEST_MARK: mark, ...options.env } });
  if (standIn) model = await standInClaude(p.home, (asked) => standIn(asked, p), account);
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

export const rateLimit = (rate_limit_info) => ({ type: "rate_limit_event", rate_limit_info });

/** A shell line that leaves a grandchild in a session of its own, deaf to SIGINT and SIGTERM. */
export const STUBBORN = `node -e '
const deaf = "for (const s of [process.argv[1], process.argv[2]]) process.on(s, () => {}); fs.writeFileSync(process.env.HOME + process.argv[3], process.argv[3]); setInterval(() => {}, 1e3)";
child_process.spawn(process.execPath, ["-e", deaf, "SIGINT", "SIGTERM", "/stubborn"], { detached: true, stdio: "ignore" }).unref()'`
  .replace("\n", "")
  .replace("\n", " ");

export const stubbornLives = (p) => until(() => existsSync(join(p.home, "stubborn")));
