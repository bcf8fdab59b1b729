/** Reads a file by its path from the project's folder. */
export type ReadFile = (path: string) => Promise<string | undefined>;

/** A check's command, followed through package scripts, make targets and shell scripts. */
export interface Expansion {
  /** Every shell statement that it reaches. */
  steps: string[];
  /** The scripts and recipes that hold them. */
  lines: string[];
  /** The package scripts and make targets that it reaches. */
  names: Set<string>;
  /** The files that it runs as the check, as opposed to those that it checks. */
  scripts: Set<string>;
}

const PACKAGE_RUNNER = /\b(npm|pnpm|yarn|bun|run-[sp]|npm-run-all|turbo|concurrently)\b|\bnode --run\b/;
const INTERPRETER = /^((ba|z|da)?sh|node|tsx|python[\d.]*|ruby|perl|php|\.|source)$/;
const CHECK_SCRIPT = /\.(ba)?sh$|(^|[/._-])(tests?|specs?|checks?|verify|lint|ci)([/._-]|$)/;
const MOST_STEPS = 500;

export async function expandCommand(command: string, read: ReadFile): Promise<Expansion> {
  const steps = new Set(statementsOf(command));
  const names = new Set<string>();
  const scripts = new Set<string>();
  const lines: string[] = [];
  const follow = (text = ""): void => {
    lines.push(text);
    for (const step of statementsOf(text)) if (steps.size < MOST_STEPS) steps.add(step);
  };
  let folder = "";
  for (const step of steps) {
    const words = step.split(/\s+/).map((word) => word.replace(/^["']|["']$/g, ""));
    folder = /(?:^cd|\s(?:--prefix|-C)) +(?:\.\/)?([\w-][\w./-]*)/.exec(step)?.[1]?.replace(/\/?$/, "/") ?? folder;
    const readNear = async (path: string) => (folder && (await read(folder + path))) || read(path);

    if (PACKAGE_RUNNER.test(step)) {
      const defined = scriptsIn(await readNear("package.json"));
      const called = words.map((word) => (word === "t" ? "test" : word.replace(/^npm:/, "")));
      for (const name of called.flatMap((word) => [`pre${word}`, word, `post${word}`])) {
        names.add(name);
        follow(defined.get(name));
      }
    }
    if (/^(g?make|\$\(MAKE\))$/.test(words[0] ?? "")) {
      const rules = makeRules((await readNear("Makefile")) ?? "");
      const asked = words.slice(1).filter((word) => rules.some(({ target }) => target === word));
      const targets = new Set(asked.length > 0 ? asked : rules.slice(0, 1).map(({ target }) => target));
      for (const name of targets) {
        for (const rule of rules.filter(({ target }) => target === name)) {
          names.add(name);
          follow(rule.recipe);
          // Follow only the prerequisites that are checks. Build steps are no part of the check.
          for (const needed of rule.needs) if (CHECK_SCRIPT.test(needed) && !needed.includes(".")) targets.add(needed);
        }
      }
    }
    const script = scriptRunBy(words);
    const text = script && (await readNear(script));
    if (script === undefined || text === undefined) continue;
    scripts.add(script).add(folder + script);
    if (/\.(ba)?sh$/.test(script) || /^#!.*\b(ba)?sh\b/.test(text)) follow(text);
  }
  return { steps: [...steps], lines, names, scripts };
}

/** `a || b` stays one statement, since the second half decides what a failure of the first means. */
const statementsOf = (text: string): string[] =>
  text
    .split(/&&|[;\n]/)
    .map((statement) => statement.trim().replace(/^@/, ""))
    .filter((statement) => statement && !statement.startsWith("#"));

function scriptRunBy(words: string[]): string | undefined {
  const [program = "", ...rest] = words.filter((word) => !/^(-|\w+=|exec$|npx$)/.test(word));
  const path = (INTERPRETER.test(program) ? rest[0] : program.includes("/") ? program : undefined)?.replace(
    /^\.\//,
    "",
  );
  return path && !path.startsWith("/") && CHECK_SCRIPT.test(path) ? path : undefined;
}

export function parseManifest(text = ""): Record<string, unknown> | undefined {
  try {
    const value = JSON.parse(text.replace(/^\uFEFF/, ""));
    return value && typeof value === "object" ? value : undefined;
  } catch {
    return undefined;
  }
}

const scriptsIn = (manifest?: string): Map<string, string> =>
  new Map(Object.entries(parseManifest(manifest)?.scripts ?? {}).map(([name, line]) => [name, String(line)]));

export const makeRules = (makefile: string): { target: string; needs: string[]; recipe: string; text: string }[] =>
  [...makefile.matchAll(/^(\w[\w./-]*) *:(?!=)([^;\n]*);?(.*(?:\n\t.*)*)/gm)].map(
    ([text, target = "", needs = "", recipe = ""]) => ({ target, needs: needs.trim().split(/\s+/), recipe, text }),
  );

const TESTS = /test|spec|jest|mocha|\bava\b|\btap\b/i;
const STATIC_TOOLS = /lint|format|fmt|type-?check|\b(types|tsc|build|clippy|vet|mypy|pyright|ruff|biome|prettier)\b/i;

/** Whether the check only lints, type-checks or builds, so that test files do not define it. */
export function isStatic(name: string, { steps }: Expansion): boolean {
  const programs = steps.flatMap((step) => step.split(/\s+/).slice(0, /^(npx|uv|poetry|python)/.test(step) ? 3 : 2));
  const runsTests = steps.some((step) => / --test\b/.test(step) || (!STATIC_TOOLS.test(step) && TESTS.test(step)));
  return !TESTS.test(name) && !runsTests && STATIC_TOOLS.test(`${name} ${programs.join(" ")}`);
}

/** Whether the check picks its tests by what changed, or replays a cache, so that a test missing from a run means nothing. */
export const isSelective = ({ steps }: Expansion): boolean =>
  steps.some((step) => /ROUNDS_BASE|--(changed|onlyChanged|lf|last-failed|testmon)|\b(related|turbo|nx)\b/.test(step));

const IDLE = /^(true|:|exit( 0)?|(echo|printf|set|cd|rm|rimraf|mkdir|export)\b.*|fi|done)$/;
const SWALLOWS = /^(?:-(.+)|(.+?)\s*\|\|\s*(?:true|:|exit 0|echo\b.*))$/;

/** Whether it ends with a statement that cannot fail, whatever came before. */
const exitsWell = ({ lines }: Expansion): boolean => lines.some((line) => /;\s*(true|:|exit 0)\s*$/.test(line));

/** Whether a command lost a step and gained none, or now ignores a step's failure. */
export function demandsLess(before: Expansion, after: Expansion): boolean {
  const only = (a: Expansion, b: Expansion) => a.steps.filter((step) => !IDLE.test(step) && !b.steps.includes(step));
  const [dropped, gained] = [only(before, after), only(after, before)];
  const swallowed = gained.some((step) => SWALLOWS.exec(step)?.some((part) => dropped.includes(part)));
  return swallowed || (exitsWell(after) && !exitsWell(before)) || (dropped.length > 0 && gained.length === 0);
}
