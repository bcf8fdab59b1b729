import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { detectProject, mayHaveTests } from "../../../src/system/detect/detect.ts";
import { scratch } from "../../support/scratch.ts";

async function detected(files, { git = false, at = "" } = {}) {
  const { path: folder, write } = scratch();
  for (const [file, text] of Object.entries(files)) write(file, typeof text === "string" ? text : JSON.stringify(text));
  if (git) execFileSync("git", ["init", "-q"], { cwd: folder });
  const found = await detectProject(join(folder, at));
  if (found.checks.test) expect(mayHaveTests(Object.keys(files))).toBe(true);
  return found;
}

const APP = { scripts: { test: "vitest" }, devDependencies: { vitest: "4" } };
const VENV = "python3 -m venv .venv && echo '*' >.venv/.gitignore && .venv/bin/pip install -q";
const PYPROJECT = '[project]\nname = "shop"\n[project.optional-dependencies]\ntest = ["pytest"]\ndocs = ["sphinx"]\n';
const UNITTEST = "import unittest";

test.each([
  ["npm", { "package.json": APP, "package-lock.json": "" }, "npm ci", "npm test"],
  ["npm without a lockfile", { "package.json": APP }, "npm install --no-package-lock", "npm test"],
  ["npm without dependencies", { "package.json": { scripts: { test: "node --test" } } }, undefined, "npm test"],
  ["a byte-order mark", { "package.json": `\ufeff${JSON.stringify({ scripts: APP.scripts })}` }, undefined, "npm test"],
  ["npm init", { "package.json": { scripts: { test: 'echo "Error: no test specified"' } } }, undefined, undefined],
  ["pnpm", { "package.json": APP, "pnpm-lock.yaml": "" }, "pnpm install --frozen-lockfile", "pnpm test"],
  ["Yarn 1", { "package.json": APP, "yarn.lock": "" }, "yarn install --frozen-lockfile", "yarn test"],
  ["Yarn 4", { "package.json": APP, "yarn.lock": "__metadata:\n" }, "yarn install --immutable", "yarn test"],
  ["Bun", { "package.json": APP, "bun.lock": "" }, "bun install --frozen-lockfile", "bun run test"],
  ["Bun's runner", { "package.json": {}, "bun.lock": "", "a.test.ts": "" }, undefined, "bun test"],
  [
    "packageManager over a stray lockfile",
    { "package.json": { ...APP, packageManager: "npm@11.0.0" }, "yarn.lock": "", "package-lock.json": "" },
    "npm ci",
    "npm test",
  ],
  [
    "pnpm workspaces",
    { "package.json": {}, "pnpm-lock.yaml": "", "pnpm-workspace.yaml": "packages:\n", "packages/a/package.json": APP },
    "pnpm install --frozen-lockfile",
    "pnpm --recursive --if-present run test",
  ],
  ["pip", { "pyproject.toml": PYPROJECT }, `${VENV} -e '.[test]'`, "python3 -m pytest"],
  [
    "requirements",
    { "requirements.txt": "flask", "tests/test_a.py": "" },
    `${VENV} -r requirements.txt pytest`,
    "python3 -m pytest",
  ],
  ["unittest", { "tests/test_a.py": UNITTEST }, undefined, "python3 -m unittest discover -s tests"],
  ["Django", { "manage.py": "", "shop/tests.py": "" }, undefined, "python3 manage.py test"],
  [
    "uv",
    { "pyproject.toml": PYPROJECT, "uv.lock": "" },
    "uv sync --extra test",
    "uv run --extra test python -m pytest",
  ],
  [
    "Poetry",
    { "pyproject.toml": '[tool.poetry.group.dev.dependencies]\npytest = "8"' },
    "env -u VIRTUAL_ENV -u CONDA_PREFIX POETRY_VIRTUALENVS_IN_PROJECT=true poetry install",
    "poetry run python -m pytest",
  ],
  ["cargo", { "Cargo.toml": "[package]" }, undefined, "cargo test"],
  ["a cargo workspace", { "Cargo.toml": "[workspace]", "a/Cargo.toml": "" }, undefined, "cargo test --workspace"],
  ["go, with a Makefile", { "go.mod": "", Makefile: "test:\n" }, undefined, "go test ./..."],
  ["go.work", { "go.work": "go 1.22\nuse (\n\t./a\n\t./b // old\n)\n" }, undefined, "go test ./a/... ./b/..."],
  ["make", { Makefile: "test := 1\nall check: a\n" }, undefined, "make check"],
  ["examples", { "examples/a/package.json": APP, "docs/requirements.txt": "" }, undefined, undefined],
])("%s", async (_, files, setup, line) => {
  const found = await detected(files);
  expect([found.setup, found.checks]).toEqual([setup, line ? { test: line } : {}]);
});

test.each([
  [{ test: "jest", lint: "eslint .", typecheck: "tsc", build: "tsc" }, ["test", "lint", "typecheck"]],
  [{ test: "npm run lint && jest", lint: "eslint ." }, ["test"]],
  [{ lint: "eslint --fix .", build: "vite build" }, ["build"]],
])("of the scripts %j, the checks are %j", async (scripts, names) => {
  expect(Object.keys((await detected({ "package.json": { scripts } })).checks)).toEqual(names);
});

test("each package of a mixed repository is set up and checked in its own folder", async () => {
  const files = { "api/pyproject.toml": PYPROJECT, "api/tests/test_a.py": "", "my web/package.json": APP };
  expect(await detected({ ...files, "my web/package-lock.json": "" })).toMatchObject({
    setup: `(cd api && ${VENV} -e '.[test]') && (cd 'my web' && npm ci)`,
    checks: {
      test: 'cd api && PATH="$PWD/.venv/bin:$PATH" python3 -m pytest',
      "test-my-web": "cd 'my web' && npm test",
    },
  });
});

test("a member of a monorepo is installed from its root", async () => {
  const files = { "package.json": { workspaces: ["apps/*"] }, "yarn.lock": "", "apps/a/package.json": APP };
  expect(await detected(files, { git: true, at: "apps/a" })).toMatchObject({
    setup: "cd ../.. && yarn install --frozen-lockfile",
    checks: { test: "yarn test" },
  });
});

test("what git ignores is not relied on, and local settings are copied, but never production's", async () => {
  const ignored = { "package-lock.json": "", ".env": "", ".env.production": "" };
  const files = { ...ignored, ".gitignore": Object.keys(ignored).join("\n"), ".env.test": "", "package.json": APP };
  expect(await detected(files, { git: true })).toMatchObject({
    setup: "npm install --no-package-lock",
    copy: [".env"],
  });
});

test("a manifest that cannot be parsed is named", async () => {
  const found = await detected({ "package.json": "{", "pyproject.toml": "[" });
  expect([found.unreadable, found.checks]).toEqual([["package.json", "pyproject.toml"], {}]);
});

test("the names of its files can show that a project has no tests to detect", () => {
  expect(mayHaveTests(["README.md", "src/main.c", "test/run.sh"])).toBe(false);
});
