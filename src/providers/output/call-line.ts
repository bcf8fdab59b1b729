const SUBJECT_FIELDS = ["command", "file_path", "pattern", "path", "url", "query", "skill", "summary", "subject"];

/** Such as `Edit src/app.ts`. Paths below `cwd` are shortened. */
export function callLine(tool: string, input: unknown, cwd?: string): string {
  const fields = (input ?? {}) as Record<string, unknown>;
  const subject = SUBJECT_FIELDS.map((name) => fields[name]).find((value) => typeof value === "string") ?? "";
  return `${tool.replace(/^mcp_+rounds_+|^rounds-/, "")} ${cwd ? subject.replaceAll(`${cwd}/`, "") : subject}`.trim();
}
