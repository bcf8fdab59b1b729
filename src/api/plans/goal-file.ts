import { realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import stripJsonComments from "strip-json-comments";
import { EXIT, Failure } from "../../core/protocol/failure.ts";
import { isRecord } from "../../core/protocol/loose/data.ts";
import { cleanFile, oneLine } from "../../core/protocol/text/plain-text.ts";
import { ifPossible, listFolder, readJson } from "../../system/files/files.ts";
import { readUserText } from "../../system/files/user-text.ts";
import { readBacklog } from "./backlog.ts";
import { readChecklist } from "./checklist.ts";
import { asTitle, titleOf } from "./markdown.ts";
import type { Plan } from "./plan.ts";
import { readRalph } from "./ralph.ts";
import { readTaskMaster } from "./task-master.ts";

export interface FileOptions {
  /** Whether to read it as a plan. Unset: detect that. */
  plan?: boolean;
  /** Task Master's tag. */
  tag?: string;
}

export type GoalFile = {
  /** As the user named it. */
  name: string;
  /** Unset for standard input and pipes. */
  path?: string;
  /** An issue's URL. Its text is read only once, as others can edit it. */
  address?: string;
} & (
  | { kind: "plan"; plan: Plan }
  /** `boxes` counts the open boxes that `--plan` would make tasks of. */
  | { kind: "prose"; text: string; title: string; boxes: number }
);

/** Reads what `--file` names: a plan, or the text of one goal. */
export function readGoalFile(given: string, options: FileOptions = {}): GoalFile {
  const stats = given === "-" ? undefined : ifPossible(() => statSync(given));
  const name = given === "-" ? "standard input" : given;
  const path = stats?.isFile() || stats?.isDirectory() ? realpathSync(given) : undefined;
  const file =
    path && stats?.isDirectory()
      ? readFolder(name, path, options)
      : readFile(cleanFile(readUserText(given)), name, path, options);
  if (options.tag !== undefined && (file.kind !== "plan" || file.plan.kind !== "task-master"))
    throw new Failure(`--tag is for Task Master's tasks.json, and ${name} is not read as that.`, EXIT.usage);
  if (options.plan && file.kind !== "plan")
    throw new Failure(`${name} has no items to make tasks of. Write each as "- [ ] what to do", or leave out --plan.`);
  return file;
}

function readFile(text: string, name: string, path: string | undefined, options: FileOptions): GoalFile {
  if (!text.trim()) throw new Failure(`${name} is empty. Write the goal in it.`, EXIT.usage);
  const prose = (title: string | undefined, boxes = 0): GoalFile => ({
    kind: "prose",
    name,
    path,
    text,
    title: title || `Carry out ${basename(name)}`,
    boxes,
  });
  const data = jsonIn(text, name, options);
  if (data !== undefined) {
    const record = isRecord(data) ? data : { tasks: data };
    const currentTag = path && readJson<{ currentTag?: string }>(resolve(path, "../../state.json"))?.currentTag;
    const plan =
      options.plan !== false && (readRalph(record, name) ?? readTaskMaster(record, name, { ...options, currentTag }));
    const title = [record.title, record.name, record.description].find((value) => typeof value === "string");
    return plan ? { kind: "plan", name, path, plan } : prose(title && asTitle(title));
  }
  if (options.plan === false) return prose(titleOf(text));
  const reading = readChecklist(text, name, !!options.plan);
  return reading.kind === "plan" ? { ...reading, name, path } : prose(titleOf(text), reading.boxes);
}

/** A plan with invalid JSON is refused. Run as one goal, its finished items would be done again. */
function jsonIn(text: string, name: string, { plan }: FileOptions): unknown {
  const json = stripJsonComments(text.replace(/^\s*```\w*\n(.*)\n```\s*$/s, "$1"), { trailingCommas: true });
  if (!/^\s*(?:\{|\[\s*\{)/.test(json)) return undefined;
  try {
    return JSON.parse(json);
  } catch (error) {
    if (plan === false || !(/\.jsonc?$/i.test(name) || /\b(?:userStories|tasks)\W?\s*:\s*\[/.test(text)))
      return undefined;
    const cause = oneLine((error as Error).message, 200);
    throw new Failure(`${name} is not valid JSON: ${cause}. Correct it, or run it as one goal with --no-plan.`);
  }
}

function readFolder(name: string, folder: string, options: FileOptions): GoalFile {
  const markdownIn = (path: string): string[] =>
    listFolder(path).flatMap((entry) => (!entry.isDirectory() && /^[^.].*\.md$/i.test(entry.name) ? [entry.name] : []));
  const inner = ["tasks.md", "tasks.json", "tasks/tasks.json", "prd.json"].find((file) =>
    ifPossible(() => statSync(join(folder, file))),
  );
  if (inner) return readGoalFile(join(name, inner), options);

  const path = markdownIn(join(folder, "tasks")).length > 0 ? join(folder, "tasks") : folder;
  const files = markdownIn(path).map((file) => ({ name: file, text: cleanFile(readUserText(join(path, file))) }));
  const closed = ["completed", "archive/tasks"].flatMap((other) => markdownIn(join(dirname(path), other)));
  const plan = options.plan !== false && readBacklog(files, closed);
  if (plan) return { kind: "plan", name, path, plan };
  throw new Failure(
    `${name} is a folder, and is not read as Backlog.md tasks. Name a text file, or - for standard input.`,
  );
}
