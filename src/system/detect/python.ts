import { parse } from "smol-toml";
import * as z from "zod/mini";
import { shellWords } from "../../core/protocol/text/shell-words.ts";
import type { Ecosystem, Folder, Toolchain } from "./folder.ts";

const REQUIREMENTS =
  /^(requirements([-_](dev|tests?))?|(dev|test)[-_]requirements|requirements\/(base|dev|tests?)|tests\/requirements)\.txt$/;
const TEST_FILE = /^([^/]+\/){0,3}(test_[^/]*|[^/]*_test|tests)\.py$/;
const NEW_VENV = "python3 -m venv .venv && echo '*' >.venv/.gitignore";

const table = z.optional(z.record(z.string(), z.unknown()));
const pyprojectSchema = z.object({
  project: z.optional(z.object({ dependencies: z.optional(z.unknown()), "optional-dependencies": table })),
  "build-system": table,
  "dependency-groups": table,
  tool: z.optional(z.object({ uv: table, poetry: table })),
});
type Pyproject = z.infer<typeof pyprojectSchema>;

interface Found {
  folder: Folder;
  pyproject: Pyproject;
  /** The arguments of `python` that run its tests. */
  tests?: string;
  /** Its extras and dependency groups that hold what tests need. */
  extras: string[];
  groups: string[];
}

/** uv, Poetry and pip. Each installs into `.venv` in the worktree, so no test imports the user's checkout. */
export const python: Ecosystem = {
  manifests: ["pyproject.toml", "setup.py", "requirements.txt"],
  clues: /\.py$|(^|\/)(setup\.cfg|(tox|pytest)\.ini)$|requirements.*\.txt$/,
  detect(folder) {
    const pyproject = folder.read("pyproject.toml", (text) => pyprojectSchema.parse(parse(text))) ?? {};
    const found: Found = {
      folder,
      pyproject,
      tests: testsOf(folder),
      extras: forTests((name) => pyproject.project?.["optional-dependencies"]?.[name]),
      groups: forTests((name) => pyproject["dependency-groups"]?.[name]),
    };
    if (folder.has("uv.lock") || (pyproject.project && folder.above(["uv.lock"]))) return uv(found);
    if (folder.has("poetry.lock") || pyproject.tool?.poetry) return poetry(found);
    return pip(found);
  },
};

/** Those of its extras or groups that are for tests. `dev` holds much else, so it is the last resort. */
function forTests(has: (name: string) => unknown): string[] {
  const named = ["test", "tests", "testing"].filter(has);
  return named.length > 0 ? named : ["dev"].filter(has);
}

function testsOf(folder: Folder): string | undefined {
  // A folder with a manifest of its own is another package.
  const others = folder.files.flatMap(
    (file) => /^(.+\/)(pyproject\.toml|setup\.py|requirements\.txt)$/.exec(file)?.[1] ?? [],
  );
  const ownsAll = /^\[tool\.uv\.workspace\]/m.test(folder.text("pyproject.toml"));
  const isOwn = (file: string) =>
    ownsAll || !others.some((other) => !/^tests?\/$/.test(other) && file.startsWith(other));
  const tests = folder.files.filter((file) => TEST_FILE.test(file) && isOwn(file));
  const settings = ["pyproject.toml", "setup.cfg", "setup.py", "tox.ini", ...requirementsIn(folder)];
  const namesPytest =
    ["pytest.ini", "conftest.py", "tests/conftest.py"].some((file) => folder.has(file)) ||
    settings.some((file) => /\bpytest\b/.test(folder.text(file)));
  if (namesPytest) return "-m pytest";
  const [first] = tests;
  if (!first) return undefined;
  if (folder.has("manage.py")) return "manage.py test";
  if (!tests.slice(0, 20).every((file) => /\bunittest\b/.test(folder.text(file)))) return "-m pytest";
  // unittest's discovery only descends into packages.
  const start = /^(tests?)\//.exec(first)?.[1];
  return start && !folder.has(`${start}/__init__.py`) ? `-m unittest discover -s ${start}` : "-m unittest";
}

function uv({ pyproject, tests, extras, groups }: Found): Toolchain {
  const coversSubfolders = !!pyproject.tool?.uv?.workspace;
  const flags = [
    ...(coversSubfolders ? ["--all-packages"] : []),
    ...extras.map((name) => `--extra ${name}`),
    ...groups.filter((name) => name !== "dev").map((name) => `--group ${name}`),
  ];
  const declared = [declaredFor(pyproject, extras, groups), pyproject.tool?.uv];
  const more = tests === "-m pytest" && !JSON.stringify(declared).includes("pytest") ? ["--with pytest"] : [];
  const test = tests && ["uv run", ...flags, ...more, "python", tests].join(" ");
  return { tool: "uv", setup: ["uv sync", ...flags].join(" "), checks: { test }, coversSubfolders };
}

function poetry({ tests, extras }: Found): Toolchain {
  // Poetry installs into whichever environment is active, and that one is the user's.
  const own = "env -u VIRTUAL_ENV -u CONDA_PREFIX POETRY_VIRTUALENVS_IN_PROJECT=true";
  const setup = [own, "poetry install", ...extras.map((name) => `--extras ${name}`)].join(" ");
  return { tool: "poetry", setup, checks: { test: tests && `poetry run python ${tests}` } };
}

function pip({ folder, pyproject, tests, extras, groups }: Found): Toolchain | undefined {
  const requirements = requirementsIn(folder);
  const installable = !!(pyproject.project || pyproject["build-system"]) || folder.has("setup.py");
  const inSetup = forTests((name) =>
    new RegExp(`extras_require[^]*(["']${name}["']\\s*:|\\b${name}\\s*=)`).test(
      folder.text("setup.py") + folder.text("setup.cfg"),
    ),
  );
  const wanted = [...new Set([...extras, ...inSetup])];
  const declared = JSON.stringify([
    declaredFor(pyproject, extras, groups),
    requirements.map((file) => folder.text(file)),
  ]);
  const args = [
    ...requirements.flatMap((file) => ["-r", file]),
    ...(installable ? ["-e", wanted.length > 0 ? `.[${wanted.join(",")}]` : "."] : []),
    ...groups.flatMap((name) => ["--group", name]),
    ...(tests === "-m pytest" && !declared.includes("pytest") ? ["pytest"] : []),
  ];
  if (args.length === 0 && !tests) return undefined;
  // The pip that comes with Python is often older than --group.
  const installs = [...(groups.length > 0 ? [["pip>=25.1"]] : []), args];
  const setup = [NEW_VENV, ...installs.map((words) => `.venv/bin/pip install -q ${shellWords(words)}`)].join(" && ");
  const path = !installable && folder.files.some((file) => /^src\/.*\.py$/.test(file)) ? "PYTHONPATH=src " : "";
  return {
    tool: "pip",
    setup: args.length > 0 ? setup : undefined,
    checks: { test: tests && `${path}python3 ${tests}` },
  };
}

const requirementsIn = (folder: Folder): string[] => folder.files.filter((file) => REQUIREMENTS.test(file));

const declaredFor = (
  { project, "dependency-groups": all }: Pyproject,
  extras: string[],
  groups: string[],
): unknown[] => [
  project?.dependencies,
  extras.map((name) => project?.["optional-dependencies"]?.[name]),
  groups.map((name) => all?.[name]),
];
