/** What YAML cannot hold raw, what YAML 1.1 takes for a line end, and what a terminal would act on. */
const HIDDEN = String.raw`\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufeff\ufffe\uffff`;
const UNPRINTABLE = new RegExp(String.raw`[\x00-\x08\x0b-\x1f${HIDDEN}\ud800-\udfff]`, "u");
const LEFT_BY_JSON = new RegExp(`[${HIDDEN}]`, "g");
const TYPED = /^(?:y|n|yes|no|on|off|true|false|null|e[-+]?\d+)$/i;

/** ASCII is tried first, as compiling Unicode's classes takes a millisecond of every command. */
const isWord = (text: string): boolean =>
  /^[a-zA-Z][\w./-]*$/.test(text) || /^\p{L}[\p{L}\p{N}_./-]*(?::[\p{L}\p{N}_./-]+)?$/u.test(text);
const startsWithLetter = (text: string): boolean => /^[a-zA-Z]/.test(text) || /^\p{L}/u.test(text);

/** One `key: value` entry that YAML 1.1 and 1.2 read alike. `indent` counts spaces. */
export function yamlEntry(key: string, value: unknown, indent: number): string {
  const margin = " ".repeat(indent);
  return `${margin}${word(key)}: ${yamlValue(value, margin)}\n`;
}

/** A value as JSON that is also YAML, on one line. */
export function yamlJson(value: unknown): string {
  if (typeof value === "string") return quoted(value);
  // YAML 1.1 takes 1e+21 for text unless it has a point.
  if (typeof value === "number") return JSON.stringify(value).replace(/^(-?\d+)e/, "$1.0e");
  if (typeof value !== "object" || value === null) return JSON.stringify(value) ?? "null";
  if (value instanceof Date) return yamlJson(value.toJSON());
  if (Array.isArray(value)) return `[${value.map(yamlJson).join(", ")}]`;
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return `{${entries.map(([key, item]) => `${quoted(key)}: ${yamlJson(item)}`).join(", ")}}`;
}

/** A string on one line, to follow `key: ` or `- `. */
export const yamlText = (text: string): string => (isPlain(text) ? text : quoted(text));

/** Whether text can stand in a file as it is: through UTF-8, a change of line ends and `cat`. */
export const isPrintable = (text: string): boolean => !UNPRINTABLE.test(text);

function yamlValue(value: unknown, margin: string): string {
  if (typeof value === "string") return fitsBlock(value) ? block(value, margin) : yamlText(value);
  if (Array.isArray(value) && value.every((item) => typeof item === "string")) return `[${value.map(word).join(", ")}]`;
  return yamlJson(value);
}

const isPlain = (text: string): boolean =>
  startsWithLetter(text) && !/[\t\n\u00a0]|:\s|\s#|[\s:]$/.test(text) && !TYPED.test(text) && isPrintable(text);

/** Spaces at a line's end rule a block out, since editors and git hooks strip them. */
const fitsBlock = (text: string): boolean =>
  text.includes("\n") && !/^\s|\t|[^\S\n](?:\n|$)|\n\n$/.test(text) && isPrintable(text);

function block(text: string, margin: string): string {
  const closed = text.endsWith("\n");
  const lines = (closed ? text.slice(0, -1) : text).split("\n").map((line) => line && `${margin}  ${line}`);
  return `${closed ? "|" : "|-"}\n${lines.join("\n")}`;
}

const word = (text: string): string => (isWord(text) && !TYPED.test(text) ? text : quoted(text));

const quoted = (text: string): string =>
  JSON.stringify(text).replace(LEFT_BY_JSON, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`);
