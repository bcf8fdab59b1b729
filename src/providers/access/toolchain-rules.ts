import { commandRule } from "../claude/rules.ts";

const PACKAGES = "install i ci add remove uninstall update run test t exec init ls list view info why outdated";

/** By program, its subcommands. Whatever publishes, pushes or moves a branch is left out. */
const COMMANDS: Record<string, string> = {
  npm: PACKAGES,
  pnpm: `${PACKAGES} build lint typecheck`,
  yarn: `${PACKAGES} build lint typecheck`,
  bun: `${PACKAGES} x`,
  uv: "add remove sync lock run init venv pip",
  poetry: "add remove install lock run show",
  pip: "install uninstall list show freeze",
  cargo: "add remove build check test run fmt clippy init new update tree",
  go: "build test run vet fmt get mod list generate doc",
  git: "add mv rm restore status diff log show blame grep ls-files",
};
const PROGRAMS =
  "node npx bunx python python3 pytest ruff mypy gofmt make .venv/bin/python .venv/bin/pip .venv/bin/pytest";

/** The default rules where no sandbox is available: the tools that build and test a project. */
export const TOOLCHAIN_RULES: string[] = [
  ...Object.entries(COMMANDS).flatMap(([program, verbs]) => verbs.split(" ").map((verb) => `${program} ${verb}`)),
  ...PROGRAMS.split(" "),
].map((start) => commandRule(`${start} *`));
