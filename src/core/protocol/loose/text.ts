import { parseDocument } from "yaml";
import { QUOTED, withoutComment } from "./scan.ts";
import { hasContent, indentOf, type Written } from "./written.ts";

const WHOLLY_QUOTED = new RegExp(String.raw`^(${QUOTED})(?:\s+#(?!\d)[^\n]*(?=\n|$))*$`);
const BLOCK = /^([|>][-+\d]{0,2})(?:\s+#.*)?$/;

/** The value as text: what YAML makes of it if it is quoted or a block, and otherwise the characters that stand there. */
export function textOf(value: Written, hashes: "literal" | "comments"): string {
  const { head, rest, parsed } = value;
  if (parsed?.text !== undefined) return parsed.text;
  const style = rest.length > 0 ? BLOCK.exec(head)?.[1] : undefined;
  if (style) return blockText(style, rest);
  const quotation = WHOLLY_QUOTED.exec(value.raw.trim())?.[1];
  if (quotation) return unquote(quotation);
  const cut = (line: string): string => (hashes === "comments" ? withoutComment(line) : line);
  if (rest.length === 0) return cut(head);
  const below = hashes === "comments" ? rest.filter((line) => hasContent(line) || line.trim() === "") : rest;
  if (cut(head) === "") return dedent(below).map(cut).join("\n").trim();
  return fold([head, ...below].map((line) => cut(line.trim())));
}

/** Whether the value is neither quoted nor a block. */
export const isBare = (value: Written): boolean => !BLOCK.test(value.head) && !WHOLLY_QUOTED.test(value.raw.trim());

export function unquote(quotation: string): string {
  const inner = quotation.slice(1, -1);
  if (!/[\\\n]/.test(inner)) return quotation[0] === "'" ? inner.replaceAll("''", "'") : inner;
  try {
    return JSON.parse(quotation);
  } catch {
    // An invalid escape, as in "C:\Users", is read as a literal backslash.
    return strictText(quotation.replaceAll("\n", "\n ")) ?? inner;
  }
}

function blockText(style: string, rest: string[]): string {
  const text = dedent(rest).join("\n");
  if (style === "|-") return text;
  if (style === "|") return `${text}\n`;
  return strictText(`${style.replace(/\d/, "")}\n ${text.replaceAll("\n", "\n ")}\n`) ?? text;
}

function strictText(scalar: string): string | undefined {
  const document = parseDocument(`text: ${scalar}`, { schema: "failsafe", prettyErrors: false });
  return document.errors.length === 0 ? String(document.get("text")) : undefined;
}

function dedent(lines: string[]): string[] {
  const margin = lines.reduce((least, line) => (line.trim() ? Math.min(least, indentOf(line)) : least), Infinity);
  return lines.map((line) => line.slice(margin));
}

/** Wrapped lines join up again. A blank line or a bullet starts a new one. */
function fold(lines: string[]): string {
  const joint = (line: string, before: string): string => {
    if (line === "") return "\n";
    if (before === "") return "";
    return /^[-*] /.test(line) ? "\n" : " ";
  };
  return lines.map((line, index) => joint(line, lines[index - 1] ?? "") + line).join("");
}
