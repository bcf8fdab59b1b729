import { type Expansion, isStatic, type ReadFile } from "./command.ts";
import { spliceFor } from "./sections.ts";

export interface FileChange {
  /** From the project's folder. */
  path: string;
  how: "added" | "deleted" | "modified";
}

/** A changed file that defines a check. */
export interface CheckFile extends FileChange {
  /** `test`: it says what is expected. `runner`: it says what is run, and how. */
  role: "test" | "runner";
  /** Whether it affects other files' tests, so that adding it changes them. */
  shared: boolean;
  /** For a file with both tests and source: the new file with the old tests, and the old file with the new tests. */
  spliced?: { oldTests: string; newTests: string };
}

const anyOf = (...patterns: string[]): RegExp => new RegExp(`(^|/)(${patterns.join("|")})$`);

const TEST_FILE = anyOf(
  String.raw`[^/]*[._-](test|spec|cy)\.\w+`,
  String.raw`tests?([_-][^/]*)?\.(py|[cm]?[jt]s|rs|rb|sh|c|cpp)`,
  String.raw`[^/]*[a-z]Tests?\.(java|kt|cs|php|swift|scala)`,
  String.raw`[^/]*\.bats`,
);
const TEST_DATA = anyOf(
  "(tests?|spec|e2e|cypress|testdata|fixtures|golden|__(tests|fixtures|snapshots)__)/.*",
  String.raw`[^/]*\.(snap|snapshot|golden)`,
);
const TEST_SETUP = anyOf("__mocks__/.*", String.raw`conftest\.py`, String.raw`((jest|vitest)\.setup|setupTests)\.\w+`);
const RUNNER_CONFIG = anyOf(
  String.raw`(jest|vitest|playwright|cypress|karma|ava|wdio)(\.[\w-]+)?\.(config|conf|workspace)\.\w+`,
  String.raw`\.(mocharc|nycrc|c8rc|taprc|coveragerc|rspec|npmrc)(\.\w+)?`,
  String.raw`\.?pytest\.(ini|toml)|tox\.ini|noxfile\.py|sitecustomize\.py|pytest\.py|phpunit\.xml(\.dist)?`,
  String.raw`\.cargo/config(\.toml)?|nextest\.toml`,
);
/** A linter's config defines only the checks that run that linter. */
const TOOL_CONFIGS: [tool: RegExp, config: RegExp][] = [
  [/eslint|next lint/, anyOf(String.raw`eslint\.config\.\w+`, String.raw`\.eslint(rc(\.\w+)?|ignore)`)],
  [/biome/, anyOf(String.raw`biome\.jsonc?`)],
  [/prettier/, anyOf(String.raw`\.prettierignore`)],
  [/\b(vue-)?tsc\b/, anyOf(String.raw`tsconfig(\.\w+)?\.json`)],
  [/ruff|mypy|flake8|pyright/, anyOf(String.raw`\.?ruff\.toml|\.?mypy\.ini|\.flake8|pyrightconfig\.json`)],
  [/clippy|golangci/, anyOf(String.raw`\.?clippy\.toml`, String.raw`\.golangci\.\w+`)],
];
const NEVER = anyOf("README[^/]*", "node_modules/.*");
const PYTEST_HOOKS = /^(def pytest_|collect_ignore)/m;

export const isTestFile = (path: string): boolean => TEST_FILE.test(path);

export const isTestPath = (path: string): boolean => [TEST_FILE, TEST_DATA, TEST_SETUP].some((kind) => kind.test(path));

export interface CheckSources {
  name: string;
  /** The command as it was before the change, and after. */
  commands: { before: Expansion; after: Expansion };
  /** Whether the config's `tests` names a file. */
  listed(path: string): boolean;
  read: { before: ReadFile; after: ReadFile };
}

/** The changed files that define one check. */
export async function checkFilesAmong(changes: FileChange[], sources: CheckSources): Promise<CheckFile[]> {
  const { commands, read, listed } = sources;
  const runsTests = !isStatic(sources.name, commands.before);
  const text = commands.before.steps.join("\n");
  const names = new Set([...commands.before.names, ...commands.after.names]);

  async function classify(change: FileChange): Promise<CheckFile | undefined> {
    const { path, how } = change;
    const as = (role: CheckFile["role"], shared = role === "runner"): CheckFile => ({ ...change, role, shared });
    if (TOOL_CONFIGS.some(([tool, config]) => tool.test(text) && config.test(path))) return as("runner");
    if (runsTests && RUNNER_CONFIG.test(path)) return as("runner");
    if (runsTests && TEST_SETUP.test(path)) {
      const hooks =
        PYTEST_HOOKS.test((await read.after(path)) ?? "") && !PYTEST_HOOKS.test((await read.before(path)) ?? "");
      return as(hooks ? "runner" : "test", true);
    }
    if (listed(path) || (runsTests && isTestPath(path) && !NEVER.test(path))) return as("test");
    if (commands.before.scripts.has(path)) return as("runner");

    const splice = spliceFor(path, names);
    const isRust = path.endsWith(".rs");
    if (!splice || (isRust && !runsTests)) return undefined;
    const [before = "", after = ""] = await Promise.all([read.before(path), read.after(path)]);
    if (splice(after, before) === after) return undefined;
    if (how !== "modified")
      return isRust ? { ...as("test"), spliced: { oldTests: after, newTests: before } } : undefined;
    const spliced = { oldTests: splice(after, before), newTests: splice(before, after) };
    return { ...as(isRust ? "test" : "runner"), spliced };
  }

  const files: CheckFile[] = [];
  for (const change of changes) {
    const file = await classify(change);
    if (file) files.push(file);
  }
  return files;
}
