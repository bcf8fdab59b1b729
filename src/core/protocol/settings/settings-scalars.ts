import { token, tokens } from "../loose/given.ts";
import { itemsOf } from "../loose/items.ts";
import { Misread } from "../loose/misread.ts";
import { QUOTED } from "../loose/scan.ts";
import { isBare, textOf } from "../loose/text.ts";
import { Written } from "../loose/written.ts";
import { cite } from "../text/plain-text.ts";
import { type Path, pathName } from "./settings-path.ts";

const COMMANDS: readonly unknown[] = ["checks", "setup", "command", "notify"];
const SCALES: Record<string, number> = { "": 1, k: 1e3, m: 1e6 };

export function settingText(value: Written, path: Path): string {
  if (!isBare(value)) return textOf(value, "comments");
  // Replace no-break spaces, which text copied from a web page has, and at which a shell does not split.
  const text = textOf(value, "comments").replaceAll("\u00a0", " ");
  return COMMANDS.includes(path[0]) ? command(text, value, path) : text;
}

/** A list written without its brackets. `args` are split as a shell would, and the others at commas. */
export function singleItems(value: Written, path: Path): Written[] {
  if (/^\[[^\]]*$/.test(value.raw.trim())) throw new Misread(`the [ of ${pathName(path)} is not closed.`, value.line);
  const texts = path.at(-1) === "args" ? shellWords(token(value)) : tokens(value);
  return texts.map((item) => new Written(JSON.stringify(item.replaceAll("\u00a0", " ")), [], value.line, value.source));
}

export function readNumber(text: string): number | undefined {
  const number =
    /^(?:\$|usd)? ?(-?(?:\d{1,3}(?:[, ]\d{3})+|\d[\d_]*|(?=\.))(?:\.\d+)?(?:e\d+)?) ?([km]?) ?(?:\$|usd)?$/i;
  const [, digits, scale = ""] = number.exec(text.normalize("NFKC")) ?? [];
  return digits ? Number(digits.replace(/[,_ ]/g, "")) * (SCALES[scale.toLowerCase()] ?? 1) : undefined;
}

function command(text: string, value: Written, path: Path): string {
  // `[ -f a ]` and `[[ -f a ]]` are commands.
  if (!/^\[+ /.test(text) && itemsOf(value)) {
    throw new Misread(`${pathName(path)} must be one command, not a list. Join commands with &&.`, value.line);
  }
  const stray = value.rest.findIndex((line) => /^\s*[\w:-]+: /.test(line));
  if (stray >= 0) {
    const fault = `${cite(value.rest[stray] ?? "")} is indented more than ${pathName(path)}, which takes one command.`;
    throw new Misread(
      `${fault} Line it up with the keys above, or put the command in a | block.`,
      value.line + stray + 1,
    );
  }
  // Each line is a command, unless it can only be the rest of the one above.
  return text.replace(/(?<!\\)\n\s*(?=[-&|])/g, " ");
}

function shellWords(line: string): string[] {
  const words = line.match(new RegExp(String.raw`(?:${QUOTED}|\S)+`, "g")) ?? [];
  return words.map((word) => word.replace(new RegExp(QUOTED, "g"), (quotation) => quotation.slice(1, -1)));
}
