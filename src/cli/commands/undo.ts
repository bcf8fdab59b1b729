import type { Command } from "commander";
import { undo } from "../../api/land/undo.ts";
import { toned } from "../../api/text/lines.ts";
import { findWorkspace } from "../../store/workspace.ts";
import { textOrInput } from "../options.ts";
import { print } from "../terminal.ts";

export function register(program: Command): void {
  program
    .command("undo")
    .description("take a task's change back, and reopen it and what built on it")
    .argument("<id>")
    .argument("[why...]", "for its author; - for standard input")
    .action(async (ref: string, words: string[]) => {
      const { task, files, goal, reopened } = await undo(findWorkspace(), ref, textOrInput(words.join(" ")));
      const { id, status } = task;
      print([
        toned("good", `${id} is undone${goal ? ` on ${goal}` : ""}.`),
        files.length > 0 && "Changed in the project's folder, and not committed:",
        ...files.map((file) => `  ${file}`),
        reopened.length > 0 && `Reopened, as they built on it: ${reopened.join(", ")}. Their own changes stay.`,
        status !== "cancelled" && `The next run does it again. To drop it instead: rounds cancel ${id}`,
      ]);
    });
}
