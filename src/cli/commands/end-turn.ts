import type { Command } from "commander";
import { endOwnTurn } from "../../api/by-hand/own-turn.ts";
import { anAgent } from "../../api/caller.ts";
import { leftWaiting, runAgain } from "../../api/run/left-waiting.ts";
import { liveRun } from "../../store/lock/lock.ts";
import { findWorkspace } from "../../store/workspace.ts";
import { AGENT_ARGUMENT, AS_FLAG, textOrInput } from "../options.ts";
import { print } from "../terminal.ts";

type Flags = Partial<Record<"as" | "summary" | "checkpoint", string>>;

export function register(program: Command): void {
  program
    .command("end-turn")
    .description("end an agent's turn")
    .argument(...AGENT_ARGUMENT)
    .option(...AS_FLAG)
    .option("--summary <text>", "what you did")
    .option("--checkpoint <text>", "what you are doing, have decided and owe, or - for standard input")
    .action(async (agent: string | undefined, { as = agent, summary, checkpoint }: Flags) => {
      const workspace = findWorkspace();
      const caller = anAgent(workspace, as);
      const unwatched = !caller.turn && !liveRun(workspace);
      await endOwnTurn(workspace, caller, { summary, checkpoint: textOrInput(checkpoint) });
      const again = unwatched && runAgain(leftWaiting(workspace));
      const next = again ? ` No run is live: the user goes on with \`${again}\`.` : "";
      print(`${caller.name}'s turn is over.${next}`);
    });
}
