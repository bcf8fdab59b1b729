import { parseDocument } from "yaml";
import { MAX_ALIASES, MAX_MESSAGE_BYTES, MAX_NESTING, MAX_YAML_DATA } from "../limits.ts";
import { oneLine } from "../text/plain-text.ts";
import { Misread } from "./misread.ts";
import { inside, withoutComment } from "./scan.ts";
import { isBare, textOf } from "./text.ts";
import { hasContent, type Written } from "./written.ts";

const TOO_DEEP = `it nests more than ${MAX_NESTING} levels deep. Make it flatter.`;

/** The value as JSON data. Only here is its type inferred from its text, as in YAML. */
export function dataOf(value: Written): unknown {
  if (!isBare(value)) return textOf(value, "literal");
  const raw = value.raw.trim();
  const json = fromJson(raw) ?? fromJson(withoutComment(raw));
  if (json) return withinLimits(json.data, value.line);
  if (bracketDepth(raw) > MAX_NESTING) throw new Misread(TOO_DEEP, value.line);
  const flow = (inside(raw, "[]") ?? inside(raw, "{}")) !== undefined;
  const block = withoutComment(value.head) === "" && /^\s*- |:(?:\s|$)/.test(value.rest.find(hasContent) ?? "");
  if (!flow && !block) return textOf(value, "literal");
  return withinLimits(fromYaml(flow ? raw : value.rest.join("\n"), value.line), value.line);
}

export function fromJson(text: string): { data: unknown } | undefined {
  try {
    return { data: JSON.parse(text) };
  } catch {
    return undefined;
  }
}

export function withinLimits(data: unknown, line?: number): unknown {
  let size = 0;
  const visit = (value: unknown, depth: number): void => {
    size += typeof value === "string" ? value.length + 1 : 1;
    if (size > MAX_MESSAGE_BYTES) throw new Misread("it holds over 1 MiB of data. Attach a file instead.", line);
    if (typeof value !== "object" || value === null) return;
    if (depth >= MAX_NESTING) throw new Misread(TOO_DEEP, line);
    for (const item of Object.values(value)) visit(item, depth + 1);
  };
  visit(data, 0);
  return data;
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function fromYaml(text: string, line: number): unknown {
  if (text.length > MAX_YAML_DATA) throw new Misread("it is over 64 KiB of YAML. Write it as JSON.", line);
  if (new RegExp(`(?:[-?] +){${MAX_NESTING + 1}}`).test(text)) throw new Misread(TOO_DEEP, line);
  if ((text.match(/[\s[,]\*[\w-]/g)?.length ?? 0) > MAX_ALIASES) {
    throw new Misread(`it has over ${MAX_ALIASES} YAML aliases. Write the values out.`, line);
  }
  try {
    // Skip the duplicate-key check, which takes quadratic time. JSON has none either.
    const document = parseDocument(text, {
      prettyErrors: false,
      uniqueKeys: false,
      resolveKnownTags: false,
      logLevel: "silent",
    });
    if (document.errors[0]) throw document.errors[0];
    return document.toJS({ maxAliasCount: MAX_ALIASES });
  } catch (error) {
    throw new Misread(`it cannot be read as YAML (${oneLine((error as Error).message, 100)}). Write it as JSON.`, line);
  }
}

function bracketDepth(text: string): number {
  let [depth, deepest] = [0, 0];
  for (const [mark] of text.matchAll(/[[\]{}]/g)) {
    depth += "[{".includes(mark) ? 1 : -1;
    deepest = Math.max(deepest, depth);
  }
  return deepest;
}
