import type { Command } from "commander";
import { callerOf } from "../../api/caller.ts";
import { createdIn } from "../../api/messages/act.ts";
import type { Fields } from "../../api/messages/send.ts";
import { addTask, updateTask } from "../../api/messages/verbs.ts";
import { diffOfTask, taskDetail } from "../../api/queries/tasks.ts";
import { EXIT, Failure } from "../../core/protocol/failure.ts";
import { loadState } from "../../store/journal/history.ts";
import { findWorkspace } from "../../store/workspace.ts";
import { AS_FLAG, collect, fieldsSet, given, JSON_FLAG, SET_FLAG, textOrInput } from "../options.ts";
import { printActed } from "../show/acted.ts";
import { showDiff } from "../show/diff.ts";
import { showTask } from "../show/task.ts";
import { report } from "../terminal.ts";

type Flags = Partial<Record<"as" | "assignee" | "priority" | "parent" | "acceptance" | "due" | "body", string>> &
  Partial<Record<"title" | "status", string>> &
  Partial<Record<"dependsOn" | "gate" | "waive" | "set", string[]>> & { json?: boolean };

export function register(program: Command): void {
  const task = program.command("task").description("add, show or update a task");

  withFields(task.command("add").description("add a task to the board").argument("<title...>"), "its notes")
    .option(...JSON_FLAG)
    .action(async (words: string[], flags: Flags) => {
      const workspace = findWorkspace();
      const acted = await addTask(workspace, callerOf(workspace, flags.as), words.join(" "), fieldsOf(flags));
      if (flags.json) report(flags, { id: createdIn(acted.events)[0], file: acted.file }, () => []);
      else printActed(acted);
    });

  task
    .command("show")
    .description("show a task in full")
    .argument("<id>")
    .option("--diff", "show the change that it made to the project")
    .option(...JSON_FLAG)
    .action(async (id: string, flags: { diff?: boolean; json?: boolean }) => {
      const workspace = findWorkspace();
      const { state } = loadState(workspace);
      if (!flags.diff) return report(flags, taskDetail(workspace, state, id), showTask);
      const found = { diff: await diffOfTask(workspace, state, id) };
      report(flags, found, ({ diff }) => (diff ? showDiff(diff) : "No changed file is on record."));
    });

  withFields(task.command("update").description("change a task").argument("<id>"), "a note to add")
    .option("--title <text>")
    .option("--status <status>", "pending, in-progress, blocked, done or cancelled")
    .option("--waive <gate>", "let it go without this gate", collect)
    .action(async (id: string, flags: Flags) => {
      const workspace = findWorkspace();
      const fields = fieldsOf(flags);
      if (Object.keys(fields).length === 0)
        throw new Failure(
          `Nothing to change. Name a field, as in: rounds task update ${id} --assignee NAME`,
          EXIT.usage,
        );
      printActed(await updateTask(workspace, callerOf(workspace, flags.as), id, fields));
    });

  // Last, so that the subcommands do not inherit it.
  task.showHelpAfterError("(rounds board lists the tasks; add --help for the usage)");
}

const withFields = (command: Command, body: string): Command =>
  command
    .option("--assignee <name>", '"" for nobody')
    .option("--depends-on <id>", 'a task that must be done first; repeat it for more, or "" for none', collect)
    .option("--gate <gate>", "check:<name>, review:<agent> or approval; repeat it for more", collect)
    .option("--priority <priority>", "high, medium or low")
    .option("--parent <id>", "the task that it is a subtask of")
    .option("--acceptance <text>", "how to tell that it is done")
    .option("--due <date>")
    .option("--body <text>", `${body}, or - for standard input`)
    .option(...SET_FLAG)
    .option(...AS_FLAG);

function fieldsOf(flags: Flags): Fields {
  const { assignee, priority, parent, acceptance, due, title, status, waive } = flags;
  const lists = { depends_on: flags.dependsOn?.join(","), gates: flags.gate?.join(","), waive: waive?.join(",") };
  const texts = { assignee, priority, parent, acceptance, due, title, status, body: textOrInput(flags.body) };
  // The board's `type` is a message's `task_type`.
  const set = flags.set?.map((pair) => pair.replace(/^\s*type(?=\s*=)/i, "task_type"));
  return { ...fieldsSet(set), ...given({ ...texts, ...lists }) };
}
