import { ifPossible } from "../../system/files/files.ts";

/** Nothing, unless the text is a JSON object: CLIs print warnings among their events. */
export function parseJson<T>(text: string): T | undefined {
  return text.trimStart().startsWith("{") ? ifPossible(() => JSON.parse(text)) : undefined;
}
