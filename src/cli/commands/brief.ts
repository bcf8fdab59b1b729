import { appendFileSync } from "node:fs";
import { type Command, Option } from "commander";
import { brief } from "../../api/by-hand/brief.ts";
import { beginOwnTurn } from "../../api/by-hand/own-turn.ts";
import { anAgent } from "../../api/caller.ts";
import { shellWords } from "../../core/protocol/text/shell-words.ts";
import { readView } from "../../store/view.ts";
import { findWorkspace } from "../../store/workspace.ts";
import { AGENT_ARGUMENT, AS_FLAG, JSON_FLAG } from "../options.ts";
import { report } from "../terminal.ts";

export function register(program: Command): void {
  program
    .command("brief")
    .description("print an agent's briefing: its role, the phase, its task and its mail")
    .argument(...AGENT_ARGUMENT)
    .option(...AS_FLAG)
    .addOption(new Option("--hook", "as the start hook of a Claude Code session in the agent's folder"))
    .option(...JSON_FLAG)
    .action(async (agent: string | undefined, flags: { as?: string; hook?: boolean; json?: boolean }) => {
      const workspace = findWorkspace();
      const { name, turn: id } = anAgent(workspace, flags.as ?? agent);
      const made = await (id ? brief(readView(workspace), name) : beginOwnTurn(workspace, name));
      // The session stays this agent, whichever folder its shell moves to.
      const { CLAUDE_ENV_FILE } = process.env;
      if (flags.hook && CLAUDE_ENV_FILE) {
        const exports = [`ROUNDS_AGENT=${shellWords([name])}`, `ROUNDS_WORKSPACE=${shellWords([workspace.root])}`];
        appendFileSync(CLAUDE_ENV_FILE, `export ${exports.join(" ")}\n`);
      }
      report(flags, made, ({ text }) => text.trimEnd());
    });
}
