// Tools disagree on what an env file means: dotenv ends a value at any #, a shell at a space, and Docker at the line's
// end. Whichever reads it, the value is a secret, so this gives every reading.
import { parseEnv } from "node:util";
import { cleanLineEnds } from "../../core/protocol/text/plain-text.ts";
import { ifPossible } from "../files/files.ts";

export type Assignment = { name: string; value: string };

const ASSIGNMENT = /^[ \t]*(?:[\w-]+ +)?(?:([\w.-]+)[ \t]*=|([A-Z\d_]+): )[ \t]*(.+)$/gm;
/** A key that is switched off is often still valid. A sentence about a variable is no assignment. */
const COMMENTED_OUT = /^[ \t]*#+[ \t]*(?:export +)?(\w+=(?:"[^"\n]*"|'[^'\n]*'|\S+))[ \t]*(?:#.*)?$/gm;
const QUOTED = /^(?:"((?:\\.|[^"\\])*)"|'([^']*)'|`([^`]*)`)/;

export function assignmentsIn(bytes: Buffer): Assignment[] {
  const text = cleanLineEnds(decode(bytes));
  // Only the parser reads values of several lines. It joins a line such as direnv's `use nix` to the next name.
  const parsed = Object.entries(ifPossible(() => parseEnv(text)) ?? {}).map(([name, value]) => ({
    name: name.replace(/^.*\s/s, ""),
    value: String(value).trim(),
  }));
  const byLine = [...text.replace(COMMENTED_OUT, "$1").matchAll(ASSIGNMENT)].flatMap(
    ([, name, withColon = "", rest = ""]) => readings(rest).map((value) => ({ name: name ?? withColon, value })),
  );
  return [...new Map([...parsed, ...byLine].map((found) => [`${found.name}=${found.value}`, found])).values()];
}

function readings(rest: string): string[] {
  const quoted = QUOTED.exec(rest)?.slice(1).join("");
  // A quote that stays open begins a value of several lines.
  if (quoted === undefined && /^["'`#]/.test(rest)) return [];
  const value = quoted ?? rest.replace(/\s+#.*/, "").trim();
  const fallback = /^\$\{\w+:?[-=](.+)\}$/.exec(value)?.[1];
  return [value, fallback ?? value.replace(/\\([^nr])/g, "$1").replace(/;$/, "")];
}

/** PowerShell writes UTF-16, and one accent in a comment must not hide the whole file. */
function decode(bytes: Buffer): string {
  const isUtf16 = bytes[0] === 0xff && bytes[1] === 0xfe;
  return bytes.toString(isUtf16 ? "utf16le" : "utf8").replace(/^\ufeff/, "");
}
