import type { Command } from "commander";
import { boardDiff, listTasks } from "../../api/queries/tasks.ts";
import { boardEntry } from "../../core/board/render.ts";
import { loadState } from "../../store/journal/history.ts";
import { acrossRound } from "../../store/journal/past-rounds.ts";
import { findWorkspace } from "../../store/workspace.ts";
import { count, JSON_FLAG } from "../options.ts";
import { showDiff } from "../show/diff.ts";
import { showBoard } from "../show/task.ts";
import { report } from "../terminal.ts";

export function register(program: Command): void {
  program
    .command("board")
    .description("list the tasks")
    .option("--all", "with the archived ones")
    .option("--at <round>", "as the board stood at the end of that round", count)
    .option(...JSON_FLAG)
    .action((flags: { all?: boolean; at?: number; json?: boolean }) => {
      const workspace = findWorkspace();
      const state = flags.at ? acrossRound(workspace, flags.at).after : loadState(workspace).state;
      const tasks = listTasks(workspace, state, flags.all);
      report(flags, { tasks: flags.json && tasks.map(boardEntry) }, () => showBoard(tasks));
    });

  program
    .command("diff")
    .description("how a round changed the board, as a unified diff")
    .argument("[round]", "default: the last round that changed it", count)
    .option(...JSON_FLAG)
    .action(async (asked: number | undefined, flags: { json?: boolean }) =>
      report(flags, await boardDiff(findWorkspace(), asked), ({ round, diff }) =>
        diff ? showDiff(diff) : `Round ${round} did not change the board.`,
      ),
    );
}
