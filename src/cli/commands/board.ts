import type { Command } from "commander";
import { type BoardFilter, filteredTasks } from "../../api/queries/board-filter.ts";
import { boardDiff } from "../../api/queries/tasks.ts";
import { boardEntry } from "../../core/board/render.ts";
import { loadState } from "../../store/journal/history.ts";
import { acrossRound } from "../../store/journal/past-rounds.ts";
import { findWorkspace } from "../../store/workspace.ts";
import { collect, count, JSON_FLAG } from "../options.ts";
import { showDiff } from "../show/diff.ts";
import { showBoard } from "../show/task.ts";
import { report } from "../terminal.ts";

export function register(program: Command): void {
  program
    .command("board")
    .description("list the tasks")
    .option("--assignee <names>", "only these agents' tasks; none for the unassigned", collect)
    .option("--status <statuses>", "only those, such as done or blocked; open for all that are unfinished", collect)
    .option("--goal <goal>", "only that goal's tasks, by its id or by words in it")
    .option("--all", "with the archived ones")
    .option("--at <round>", "as the board stood at the end of that round", count)
    .option(...JSON_FLAG)
    .action((flags: BoardFilter & { at?: number; json?: boolean }) => {
      const workspace = findWorkspace();
      const state = flags.at ? acrossRound(workspace, flags.at).after : loadState(workspace).state;
      const tasks = filteredTasks(workspace, state, flags);
      const noMatch = tasks.length === 0 && (flags.assignee || flags.status || flags.goal);
      report(flags, { tasks: flags.json && tasks.map(boardEntry) }, () =>
        noMatch ? "No task matches." : showBoard(tasks),
      );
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
