import { renderBoard } from "../../core/board/render.ts";
import type { State } from "../../core/board/state.ts";
import { entriesOf } from "../../core/protocol/loose/entries.ts";
import { isNull, listed, prose, token } from "../../core/protocol/loose/given.ts";
import { asMap } from "../../core/protocol/loose/items.ts";
import { Misread } from "../../core/protocol/loose/misread.ts";
import { type Written, written } from "../../core/protocol/loose/written.ts";
import { readField } from "../../core/protocol/message/field-readers.ts";
import { shellWords } from "../../core/protocol/text/shell-words.ts";
import { readRef } from "../../core/protocol/values.ts";
import { type EditedBoard, editedFrom } from "../../store/journal/board-file.ts";
import { BOARD, type Workspace } from "../../store/workspace.ts";

type Entry = Map<string, Written>;

/** The option that sets each of the board's keys. One that ends in `=` goes through `--set`. */
const OPTIONS = new Map(
  Object.entries({
    title: "--title",
    status: "--status",
    assignee: "--assignee",
    priority: "--priority",
    due: "--due",
    parent: "--parent",
    acceptance: "--acceptance",
    depends_on: "--depends-on",
    gates: "--gate",
    goal: "goal=",
    phase: "phase=",
    type: "task_type=",
    notes: "notes=",
    inputs: "inputs=",
    outputs: "outputs=",
    result_schema: "result_schema=",
  }),
);
const LISTS = ["depends_on", "gates", "inputs", "outputs"];
const TEXTS = ["title", "goal", "phase", "notes", "acceptance"];

/** Tells the user where their edit of the board went, and how to make it count. */
export function describeEdit(workspace: Workspace, { text, savedAs }: EditedBoard, state: State): string {
  const opening = `${BOARD} was edited by hand, and only the bot writes it. The edit is kept in ${savedAs}.`;
  if (/^<{7} /m.test(text))
    return `${BOARD} held a conflict from git, and was written again. It is kept in ${savedAs}.`;
  try {
    const lines = commandsFor(text, editedFrom(workspace, text, state)).map((line) => `  ${line}`);
    return lines.length > 0 ? `${opening} To make it count:\n${lines.join("\n")}` : `${opening} It changes no task.`;
  } catch (error) {
    if (!(error instanceof Misread)) throw error;
    const place = error.line ? `Line ${error.line}` : "It";
    return `${opening} ${place} cannot be read: ${error.message} Make the change with: rounds task update`;
  }
}

/** Shell lines that make the board say what the text says. What no command can do is a comment. */
function commandsFor(text: string, state: State): string[] {
  const before = new Map(entriesIn(renderBoard(state)).map((entry) => [idOf(entry), entry]));
  const lines = entriesIn(text).flatMap((entry) => {
    const id = idOf(entry);
    const old = before.get(id);
    before.delete(id);
    return old ? update(id, old, entry) : add(entry);
  });
  for (const id of before.keys()) {
    const status = state.tasks.get(id)?.status;
    if (status === "done" || status === "cancelled") lines.push(`# ${id} is ${status}, and is archived in time`);
    else lines.push(`rounds task update ${id} --status cancelled`);
  }
  return lines;
}

function update(id: string, old: Entry, entry: Entry): string[] {
  const keys = [...new Set([...entry.keys(), ...old.keys()])].filter(
    (key) => key !== "id" && old.get(key)?.raw !== entry.get(key)?.raw && shown(old, key) !== shown(entry, key),
  );
  const options = optionsFor(entry, keys);
  const fixed = keys.filter((key) => !OPTIONS.has(key));
  return [
    ...(options.length > 0 ? [shellWords(["rounds", "task", "update", id, ...options])] : []),
    ...(fixed.length > 0 ? [`# ${id}: no command sets ${fixed.join(", ")}`] : []),
  ];
}

function add(entry: Entry): string[] {
  const title = shown(entry, "title");
  if (!title) return [`# ${idOf(entry) || "a new task"} has no title`];
  const keys = [...entry.keys()].filter((key) => key !== "title" && key !== "status" && shown(entry, key));
  const options = optionsFor(entry, keys);
  const status = shown(entry, "status") || "pending";
  const words = title.startsWith("-") ? [...options, "--", title] : [title, ...options];
  return [
    shellWords(["rounds", "task", "add", ...words]),
    ...(status === "pending" ? [] : [`# then, with its id: rounds task update ID ${shellWords(["--status", status])}`]),
  ];
}

const optionsFor = (entry: Entry, keys: string[]): string[] =>
  keys.flatMap((key) => {
    const option = OPTIONS.get(key);
    if (!option) return [];
    return option.endsWith("=") ? ["--set", option + shown(entry, key)] : [option, shown(entry, key)];
  });

/** A value as an option takes it. One that cannot be read stays as typed, and the command then says why. */
function shown(entry: Entry, key: string): string {
  const value = entry.get(key);
  if (!value || value.isBlank || isNull(value)) return "";
  if (TEXTS.includes(key) || !OPTIONS.has(key)) return prose(value);
  try {
    const read = readField(key === "type" ? "task_type" : key, value, { type: "task-update", warn() {} });
    if (LISTS.includes(key)) return (read as string[]).join(",");
    return typeof read === "object" ? JSON.stringify(read) : String(read ?? token(value));
  } catch (error) {
    if (error instanceof Misread) return token(value);
    throw error;
  }
}

const idOf = (entry: Entry): string => readRef(token(entry.get("id") ?? ""));

/** Parses leniently, as for messages, since a hand-typed title is seldom quoted as YAML needs. */
function entriesIn(text: string): Entry[] {
  const tasks = entriesOf(written(text.split("\n"), 1)).find(({ key }) => key === "tasks")?.value;
  const items = tasks?.isBlank ? [] : (listed(tasks) as Written[] | undefined);
  if (!items) throw new Misread('it has no "tasks:" list.');
  const known = (key: string): boolean => OPTIONS.has(key);
  return items.map((item) => new Map(entriesOf(asMap(item), known).map(({ key, value }) => [key, value])));
}
