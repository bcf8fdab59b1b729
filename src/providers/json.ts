import { readFileSync } from "node:fs";

/** Nothing, unless the text is a JSON object: CLIs print warnings among their events. */
export function parseJson<T>(text: string): T | undefined {
  if (!text.trimStart().startsWith("{")) return undefined;
  try {
    return JSON.parse(text) as T;
  } catch {
    return undefined;
  }
}

/** Empty for a file of another program's that is missing or unreadable. */
export function readIfThere(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}
