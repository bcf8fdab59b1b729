import { basename } from "node:path";
import { Argument, type Command, Option } from "commander";
import { EXIT, Failure } from "../../core/protocol/failure.ts";
import { candidates } from "../completion/candidates.ts";
import { SCRIPTS } from "../completion/scripts.ts";
import { commandIn, programFor } from "../program.ts";
import { print } from "../terminal.ts";

export function register(program: Command): void {
  const shells = Object.keys(SCRIPTS);
  const shell = new Argument("[shell]", "default: your $SHELL");
  // Not `choices()`, which would also validate the words that the completion script passes in.
  shell.argChoices = shells;
  program
    .command("completion")
    .description("print the script that completes commands, options, agents and tasks in your shell")
    .addArgument(shell)
    .addOption(new Option("--words").hideHelp())
    .allowExcessArguments()
    .action(async (named: string | undefined, { words }: { words?: boolean }, { args }: Command) => {
      if (words) return print(candidates(await programFor(commandIn(args.slice(0, -1))), args));
      const name = named ?? basename(process.env.SHELL ?? "");
      if (!shells.includes(name))
        throw new Failure(`There is no completion for "${name}". Name one of: ${shells.join(", ")}.`, EXIT.usage);
      print(SCRIPTS[name as keyof typeof SCRIPTS]);
    });
}
