import type { Command } from "commander";
import { turnByHand } from "../../api/by-hand/turn-by-hand.ts";
import { findWorkspace } from "../../store/workspace.ts";

export function register(program: Command): void {
  program
    .command("turn")
    .description("take an agent's turn in an interactive session")
    .argument("<agent>")
    .action(async (agent: string) => {
      process.exitCode = await turnByHand(findWorkspace(), agent);
    });
}
