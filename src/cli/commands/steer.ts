import type { Command } from "commander";
import { cancel, stop, tell } from "../../api/messages/verbs.ts";
import { findWorkspace } from "../../store/workspace.ts";
import { textOrInput } from "../options.ts";
import { printActed } from "../show/acted.ts";
import { print } from "../terminal.ts";

export function register(program: Command): void {
  program
    .command("tell")
    .description("interrupt an agent's turn with your words")
    .argument("<agent>")
    .argument("<words...>", "- for standard input")
    .action((agent: string, words: string[]) => {
      const told = tell(findWorkspace(), agent, textOrInput(words.join(" ")) ?? "");
      if (told === "no-run") print(`No run is live, so ${agent} reads it in its next turn: rounds run`);
      else
        print(`Told ${agent}${told === "queued" ? ", who reads it in its next turn" : " in the middle of its turn"}.`);
    });

  program
    .command("stop")
    .description("end the live run, or one agent's turn; nothing is lost")
    .argument("[agent]")
    .action(async (agent?: string) => {
      if (!(await stop(findWorkspace(), agent))) return print("No run is live.");
      if (!agent) return print("The run has stopped. Go on with: rounds run");
      print(
        `${agent} has stopped. Take over with: rounds turn ${agent}. Or let it go on with: rounds tell ${agent} "…"`,
      );
    });

  program
    .command("cancel")
    .description("cancel a task with its subtasks")
    .argument("<id>")
    .argument("[why...]")
    .action(async (id: string, why: string[]) => printActed(await cancel(findWorkspace(), id, why.join(" "))));
}
