import { resolve } from "node:path";
import type { Command } from "commander";
import { type Undone, undo } from "../../api/land/undo.ts";
import { type Lines, toned } from "../../api/text/lines.ts";
import { EXIT, Failure } from "../../core/protocol/failure.ts";
import { findWorkspace } from "../../store/workspace.ts";
import { collect, textOrInput } from "../options.ts";
import { confirm, onTerminal } from "../prompt.ts";
import { print } from "../terminal.ts";

export function register(program: Command): void {
  program
    .command("undo")
    .description("take a task's change back, and reopen it and what built on it")
    .argument("<id>")
    .argument("[why...]", "for its author; - for standard input")
    .option("-y, --yes", "do not ask before taking back work that was done in the project's folder")
    .option("--keep <path>", "leave this file or folder as it is; repeat it for more", collect)
    .action(async (ref: string, words: string[], flags: { yes?: true; keep?: string[] }) => {
      const workspace = findWorkspace();
      const request = { why: textOrInput(words.join(" ")), keep: flags.keep?.map((path) => resolve(path)) };
      let result = await undo(workspace, ref, { ...request, confirmed: flags.yes });
      while (result.kind === "unconfirmed") {
        print([
          `These files changed in the project's folder during the turns on ${result.task.id}:`,
          ...result.files.map((file) => `  ${file}`),
          "Any edit of your own from that time would be taken back too. To spare a file, add: --keep FILE",
        ]);
        if (!onTerminal())
          throw new Failure("Nothing was changed. To go ahead, run it again with --yes.", EXIT.waiting);
        if (!(await confirm("Take them back?"))) return print("Nothing was changed.");
        result = await undo(workspace, ref, { ...request, confirmed: result.files });
      }
      print(showUndone(result));
    });
}

function showUndone({ task: { id, status }, files, goal, reopened, committed, copies }: Undone): Lines {
  return [
    toned("good", `${id} is undone${goal ? ` on ${goal}` : ""}.`),
    files.length > 0 && "Changed in the project's folder, and not committed:",
    ...files.map((file) => `  ${file}`),
    copies && `Each is kept as it was in ${copies}`,
    reopened.length > 0 && `Reopened, as they built on it: ${reopened.join(", ")}. Their own changes stay.`,
    committed && "Your last commit still has its change. Commit these files, or give the next run --take-changes.",
    status !== "cancelled" && `The next run does it again. To drop it instead: rounds cancel ${id}`,
  ];
}
