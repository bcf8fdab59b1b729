import type { Command } from "commander";
import { respond } from "../../api/messages/verbs.ts";
import { findWorkspace } from "../../store/workspace.ts";
import { textOrInput } from "../options.ts";
import { printActed } from "../show/acted.ts";

const VERBS = [
  ["approve", "approve a proposal, or a task that waits for you", "[words...]"],
  ["reject", "send a proposal or a task back, with the reason", "<why...>"],
  ["answer", "answer an agent's question, or give a blocked task another try", "<words...>"],
] as const;

export function register(program: Command): void {
  for (const [verb, description, words] of VERBS) {
    program
      .command(verb)
      .description(description)
      .argument("<id>", "a request's or a task's id")
      .argument(words, "- for standard input")
      .action(async (id: string, said: string[]) =>
        printActed(await respond(findWorkspace(), verb, id, textOrInput(said.join(" ")))),
      );
  }
}
