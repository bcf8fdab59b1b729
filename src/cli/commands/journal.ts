import { Argument, type Command } from "commander";
import { journalHealth } from "../../api/journal/health.ts";
import { type Choice, mend } from "../../api/journal/mend.ts";
import { resend } from "../../api/journal/unapplied.ts";
import { EXIT } from "../../core/protocol/failure.ts";
import { findEvenIfDeleted, findWorkspace } from "../../store/workspace.ts";
import { collect, JSON_FLAG } from "../options.ts";
import { printActed } from "../show/acted.ts";
import { showHealth, showMended } from "../show/journal.ts";
import { print, report, warn } from "../terminal.ts";

export function register(program: Command): void {
  const journal = program
    .command("journal")
    .description("see what git has done to the journal, and choose how to go on")
    .option(...JSON_FLAG)
    .action(async (flags: { json?: boolean }) => {
      const health = await journalHealth(findWorkspace());
      report(flags, health, showHealth);
      if (health.kind !== "sound") process.exitCode = EXIT.error;
    });
  journal
    .command("restore")
    .description("put back what this machine has recorded")
    .action(() => choose("recorded"));
  journal
    .command("accept")
    .description("go on from the journal as it is now")
    .action(() => choose("journal"));
  journal
    .command("keep")
    .description("keep one side's journal in a merge")
    .addArgument(new Argument("<side>", "as git names them").choices(["ours", "theirs"]))
    .action((side: Choice) => choose(side));
  journal
    .command("resend")
    .description("send a message again that was not applied")
    .argument("<message>", "as <room>/<file>")
    .option("--id <old=new>", "what an id in it is on this board; repeat it for more", collect)
    .action(async (file: string, { id }: { id?: string[] }) => printActed(await resend(findWorkspace(), file, id)));
}

async function choose(choice: Choice): Promise<void> {
  const mended = await mend(choice === "recorded" ? findEvenIfDeleted() : findWorkspace(), choice);
  warn(mended.notes);
  print(showMended(mended));
}
