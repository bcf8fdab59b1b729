import type * as z from "zod/mini";
import { Failure } from "../failure.ts";
import { Misread } from "../loose/misread.ts";
import { cleanFile } from "../text/plain-text.ts";
import { readYaml } from "./read-yaml.ts";
import { type Path, pathKey, pathName } from "./settings-path.ts";
import { settingValue, type Walk } from "./settings-values.ts";

/** Throws a `Failure` that names the line of the value at `path`. */
export type Refuse = (path: Path, fault: string) => never;

export interface SettingsOptions<T> {
  /** The number of the text's first line in its file. */
  firstLine?: number;
  /** Ignore top-level keys that are neither known nor a likely typo. */
  ignoreUnknown?: boolean;
  /** Checks what the schema cannot, and may put values in canonical form. */
  finish?(settings: T, refuse: Refuse): T;
}

/**
 * Reads YAML as people type it, taking each value for what `schema` expects there. A number whose key ends in `timeout`
 * is written as a duration. Throws a `Failure` that starts with `place` and the line.
 */
export function readSettings<T>(
  text: string,
  schema: z.ZodMiniType<T>,
  place: string,
  options: SettingsOptions<T> = {},
): T {
  const { firstLine = 1, ignoreUnknown = false, finish } = options;
  const walk: Walk = { lines: new Map(), ignoreUnknown };
  const refuse: Refuse = (path, fault) => {
    const lines = path.map((_, index) => walk.lines.get(pathKey(path.slice(0, index + 1))));
    throw new Misread(fault, lines.findLast(Boolean));
  };
  try {
    const given = settingValue(readYaml(settingsLines(text, firstLine), firstLine), schema, [], walk);
    const parsed = schema.safeParse(given, { reportInput: true });
    if (parsed.success) return finish ? finish(parsed.data, refuse) : parsed.data;
    const issue = parsed.error.issues[0] as z.core.$ZodIssue;
    return refuse(issue.path, `${pathName(issue.path)} ${describe(issue)}`);
  } catch (error) {
    if (!(error instanceof Misread)) throw error;
    throw new Failure(`${place}${error.line ? `:${error.line}` : ""}: ${error.message}`);
  }
}

/** The lines of a settings file, with a code fence and the marks of a YAML document blanked out. */
export function settingsLines(text: string, firstLine = 1): string[] {
  if (text.includes("\0")) throw new Misread("it is not UTF-8 text. Save it as UTF-8.");
  const lines = cleanFile(text).split("\n");
  const tabbed = lines.findIndex((line) => /^\t\s*[^\s#]/.test(line));
  if (tabbed >= 0) throw new Misread("this line is indented with a tab. Use spaces.", firstLine + tabbed);
  return lines.map((line) => (/^(?:---|\.\.\.|%YAML .*|```\w*)\s*$/.test(line) ? "" : line));
}

function describe(issue: z.core.$ZodIssue): string {
  if (issue.input === undefined && issue.code !== "custom") return "is missing.";
  switch (issue.code) {
    case "invalid_type":
      return `must be ${KINDS[issue.expected] ?? `a ${issue.expected}`}.`;
    case "too_small":
      if (issue.origin !== "number")
        return issue.minimum === 1 ? "cannot be empty." : `needs a length of ${issue.minimum} or more.`;
      return `must be ${issue.inclusive ? "at least" : "more than"} ${issue.minimum}.`;
    case "too_big":
      return `must be ${issue.inclusive ? "at most" : "less than"} ${issue.maximum}.`;
    case "invalid_value":
      return `must be ${issue.values.join(" or ")}.`;
    default:
      return issue.message === "Invalid input" ? "is not valid." : `is not valid: ${issue.message}`;
  }
}

const KINDS: Record<string, string> = {
  int: "a whole number",
  array: "a list",
  object: "a map",
  record: "a map",
  string: "text",
};
