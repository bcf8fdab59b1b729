import { stripVTControlCharacters } from "node:util";

const LINE_LIMIT = 160;
const TELLING_FIELDS = ["command", "file_path", "pattern", "path", "url", "query", "skill", "summary", "subject"];

/** Such as `Edit src/app.ts`. Paths below `cwd` are shortened. */
export function callLine(tool: string, input: unknown, cwd?: string): string {
  const fields = (input ?? {}) as Record<string, unknown>;
  const subject = TELLING_FIELDS.map((name) => fields[name]).find((value) => typeof value === "string") ?? "";
  return `${tool.replace(/^mcp_+rounds_+|^rounds-/, "")} ${cwd ? subject.replaceAll(`${cwd}/`, "") : subject}`.trim();
}

export function oneLine(text: string, limit: number = LINE_LIMIT): string {
  const line = printable(text).replace(/\s+/g, " ").trim();
  return line.length > limit ? `${line.slice(0, limit - 1)}…` : line;
}

/** Without anything that a terminal would obey. */
export function printable(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]/gu, "");
}
