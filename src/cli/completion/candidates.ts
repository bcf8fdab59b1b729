import type { Command, Option } from "commander";
import { namesFor } from "./names.ts";

/** A shell puts a candidate on the command line as it is, so it may hold nothing that the shell would read as code. */
const PLAIN_WORD = /^[\p{L}\p{M}\p{N}_.:/-]+$/u;

/** What the last of the words typed after `rounds` could become. */
export function candidates(program: Command, words: string[]): string[] {
  const typed = words.at(-1) ?? "";
  let command = program;
  let awaiting: Option | undefined;
  const given: string[] = [];
  for (const word of words.slice(0, -1)) {
    const sub = given.length === 0 && command.commands.find((sub) => sub.name() === word);
    // Bash makes three words of --flag=value.
    if (awaiting && word === "=") continue;
    if (awaiting?.long === "--workspace") process.env.ROUNDS_WORKSPACE = word;
    if (awaiting) awaiting = undefined;
    else if (word.startsWith("-"))
      awaiting = command.options.find(({ long, short, required }) => required && (word === long || word === short));
    else if (sub) command = sub;
    else given.push(word);
  }
  const start = awaiting && typed === "=" ? "" : typed;
  const all = awaiting ? valuesOf(awaiting) : typed.startsWith("-") ? flagsOf(command) : next(command, given);
  return [...new Set(all)].filter((word) => word.startsWith(start) && PLAIN_WORD.test(word));
}

const valuesOf = (option: Option): string[] => option.argChoices ?? namesFor(option.name());

const flagsOf = (command: Command): string[] =>
  command
    .createHelp()
    .visibleOptions(command)
    .flatMap(({ long }) => long ?? []);

function next(command: Command, given: string[]): string[] {
  const help = command.createHelp();
  const subcommands = given.length === 0 ? help.visibleCommands(command).map((sub) => sub.name()) : [];
  const last = command.registeredArguments.at(-1);
  const argument = command.registeredArguments[given.length] ?? (last?.variadic ? last : undefined);
  if (!argument) return subcommands;
  // `rounds agent bench <name>` takes an agent's name, and `rounds agent add <name>` a new one.
  const isKnownName = argument.name() === "name" && command.name() !== "add";
  const kind = isKnownName ? (command.parent?.name() ?? "") : argument.name();
  return [...subcommands, ...(argument.argChoices ?? namesFor(kind, given))];
}
