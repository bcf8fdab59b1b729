import { makeRules, parseManifest } from "./command.ts";

/**
 * Some files mix a check's definition with source: a manifest's scripts beside its dependencies, or Rust's tests beside
 * the code. A splice returns `into` with the check's part taken from `from`.
 */
export type Splice = (into: string, from: string) => string;

const RUNNER_KEYS = ["jest", "mocha", "ava", "tap", "c8", "nyc", "eslintConfig"];

/** `names` are the scripts and targets that the check reaches. */
export function spliceFor(path: string, names: Set<string>): Splice | undefined {
  const file = path.slice(path.lastIndexOf("/") + 1);
  if (file === "package.json") return (into, from) => spliceManifest(into, from, names);
  if (file === "Makefile")
    return byParts((text) => makeRules(text).flatMap((rule) => (names.has(rule.target) ? rule.text : [])));
  if (file === "pyproject.toml" || file === "setup.cfg") return byParts(toolTables);
  if (file.startsWith("vite.config.")) return byParts((text) => blocks(text, /\btest:\s*\{/g), "leave");
  if (file.endsWith(".rs")) return byParts((text) => blocks(text, /#\[cfg\(test\)\]\s*(pub )?mod \w+\s*\{/g));
  return undefined;
}

function spliceManifest(into: string, from: string, names: Set<string>): string {
  const [target, source] = [parseManifest(into), parseManifest(from)];
  if (!target || !source) return into;
  const scripts: Record<string, unknown> = { ...(target.scripts as object) };
  const given = new Map(Object.entries(source.scripts ?? {}));
  for (const name of names) scripts[name] = given.get(name);
  const spliced = { ...target, scripts, ...Object.fromEntries(RUNNER_KEYS.map((key) => [key, source[key]])) };
  const same = JSON.stringify(spliced) === JSON.stringify({ ...target, scripts: target.scripts ?? {} });
  return same ? into : `${JSON.stringify(spliced, null, 2)}\n`;
}

/** Swaps the parts in order. Those that `into` has no place for go at its end. */
function byParts(partsOf: (text: string) => string[], extra: "append" | "leave" = "append"): Splice {
  return (into, from) => {
    const [own, given] = [partsOf(into), partsOf(from)];
    let [done, rest] = ["", into];
    for (const [n, part] of own.entries()) {
      const at = rest.indexOf(part);
      done += rest.slice(0, at) + (given[n] ?? (extra === "leave" ? part : ""));
      rest = rest.slice(at + part.length);
    }
    const more = extra === "leave" ? [] : given.slice(own.length);
    return done + rest + more.map((part) => `\n${part}\n`).join("");
  };
}

const toolTables = (text: string): string[] =>
  text
    .split(/^(?=\[)/m)
    .filter((table) => /^\[(tool[.:])?(pytest|coverage|ruff|mypy|pyright|flake8|pylint)\b/.test(table))
    .map((table) => table.trimEnd());

/** The text from each opening, which ends in a brace, to the brace that closes it. */
function blocks(text: string, opening: RegExp): string[] {
  const found: string[] = [];
  let end = 0;
  for (const { index } of text.matchAll(opening)) {
    if (index < end) continue;
    let depth = 0;
    const tokens = text.slice(index).matchAll(/r(#*)"[\s\S]*?"\1|"(?:\\[\s\S]|[^"\\])*"|'(?:\\.|[^\\])'|\/\/.*|[{}]/g);
    for (const { 0: token, index: at } of tokens) {
      if (token === "{") depth++;
      if (token !== "}" || --depth > 0) continue;
      end = index + at + 1;
      found.push(text.slice(index, end));
      break;
    }
  }
  return found;
}
