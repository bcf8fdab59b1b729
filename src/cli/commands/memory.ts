import { type Command, Option } from "commander";
import { callerOf } from "../../api/caller.ts";
import { entryOf, forget, keep, readMemory } from "../../api/messages/memory.ts";
import { findWorkspace } from "../../store/workspace.ts";
import { AS_FLAG, JSON_FLAG, textOrInput } from "../options.ts";
import { printActed } from "../show/acted.ts";
import { indented, table } from "../show/table.ts";
import { report } from "../terminal.ts";

const TOPICS = ["preferences", "decisions", "corrections"];

export function register(program: Command): void {
  const memory = program.command("memory").description("see and change what every briefing tells the agents");

  memory
    .command("list", { isDefault: true })
    .description("list the entries, yours first")
    .option(...JSON_FLAG)
    .action((flags: { json?: boolean }) =>
      report(flags, readMemory(findWorkspace()), ({ entries, notes }) => [
        ...table(entries.map(({ id, topic, from, subject }) => [id, topic, from, subject])),
        !!notes && `Your own lines in MEMORY.md:\n${indented(notes)}`,
        entries.length === 0 &&
          !notes &&
          'Nothing is kept yet. Add to it with: rounds memory add "Use pnpm, never npm"',
      ]),
    );

  memory
    .command("add")
    .description("keep something; only its first line is in every briefing")
    .argument("<text...>", "- for standard input")
    .addOption(new Option("--topic <topic>").choices(TOPICS).default(TOPICS[0]))
    .option("--replaces <id>", "the entry that it takes the place of")
    .option(...AS_FLAG)
    .action(async (words: string[], { topic, replaces, as }: { topic: string; replaces?: string; as?: string }) => {
      const workspace = findWorkspace();
      printActed(await keep(workspace, callerOf(workspace, as), textOrInput(words.join(" ")) ?? "", topic, replaces));
    });

  memory
    .command("show")
    .description("show an entry in full")
    .argument("<id>")
    .option(...JSON_FLAG)
    .action((id: string, flags: { json?: boolean }) =>
      report(flags, entryOf(findWorkspace(), id), ({ text }) => text.trim()),
    );

  memory
    .command("forget")
    .description("remove an entry")
    .argument("<id>")
    .action(async (id: string) => {
      const workspace = findWorkspace();
      printActed(await forget(workspace, callerOf(workspace), id));
    });
}
