import type { Command } from "commander";
import { anAgent } from "../../operations/caller.ts";
import { endTurn } from "../../operations/end-turn.ts";
import { findWorkspace } from "../../workspace/workspace.ts";
import { AS_FLAG, textOrInput } from "../options.ts";
import { print } from "../terminal.ts";

export function register(program: Command): void {
  program
    .command("end-turn")
    .description("end an agent's turn")
    .option(...AS_FLAG)
    .option("--summary <text>", "what you did")
    .option("--checkpoint <text>", "what you are doing, have decided and owe, or - for standard input")
    .action(({ as, summary, checkpoint }: { as?: string; summary?: string; checkpoint?: string }) => {
      const workspace = findWorkspace();
      const caller = anAgent(workspace, as);
      endTurn(workspace, caller, { summary, checkpoint: textOrInput(checkpoint) });
      print(`${caller.name}'s turn is over.`);
    });
}
