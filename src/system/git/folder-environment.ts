import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join, relative } from "node:path";
import { isInside, realPath } from "../files/folders.ts";
import { readWorktree, worktreeTop } from "./places.ts";

/** Variables that tell a toolchain where to find or put code. Each holds a path, or a list of them. */
const CODE_PATHS =
  `PATH PYTHONPATH MYPYPATH NODE_PATH GOPATH GOBIN GOWORK GEM_HOME GEM_PATH RUBYLIB BUNDLE_GEMFILE PERL5LIB
  CLASSPATH LD_LIBRARY_PATH DYLD_LIBRARY_PATH CARGO_TARGET_DIR UV_PROJECT UV_PROJECT_ENVIRONMENT INIT_CWD
  npm_config_local_prefix npm_package_json`.split(/\s+/);

/**
 * What to add to the environment of a process that runs in `cwd`, so that it uses that work folder's code and never the
 * user's checkout. In the project's own folder there is nothing to redirect. `check` also stands for `setup` and hooks.
 */
export function folderEnvironment(cwd: string, runs: "agent" | "check"): Record<string, string> {
  const env: Record<string, string> = runs === "check" ? { CI: "true" } : {};
  const top = worktreeTop(cwd);
  const { checkout, port, venv } = (top && readWorktree(top)) || {};
  if (!top || !checkout) return { ...env, ...projectsVenv(cwd) };

  // If the repository is the home folder, the paths in it are the user's tools and not the project's code.
  const inCheckout = (path: string): boolean =>
    isAbsolute(path) && isInside(checkout, realPath(path)) && !isInside(checkout, homedir());
  const redirect = (path: string): string => (inCheckout(path) ? join(top, relative(checkout, realPath(path))) : path);
  const entries = (name: string): string[] => process.env[name]?.split(delimiter) ?? [];
  for (const name of CODE_PATHS.filter((name) => entries(name).some(inCheckout)))
    env[name] = entries(name).map(redirect).join(delimiter);

  const own = venv && join(top, venv);
  // An agent's CLI, or `rounds` itself, may be installed in the checkout.
  const fallback = runs === "agent" ? entries("PATH").filter(inCheckout) : [];
  if (own || env.PATH)
    env.PATH = [...(own ? [join(own, "bin")] : []), ...entries("PATH").map(redirect), ...fallback].join(delimiter);
  if (own) {
    env.VIRTUAL_ENV = existsSync(join(own, "pyvenv.cfg")) ? own : "";
    Object.assign(env, { POETRY_VIRTUALENVS_IN_PROJECT: "true", PIPENV_VENV_IN_PROJECT: "1" });
    if (process.env.UV_PROJECT_ENVIRONMENT) env.UV_PROJECT_ENVIRONMENT = own;
  }
  return { ...env, PWD: cwd, ...(port && { PORT: String(port) }) };
}

/** A check's shell line for `cwd`. A path into the user's checkout leads into the worktree instead, if that has it too. */
export function lineForFolder(cwd: string, line: string): string {
  const top = worktreeTop(cwd);
  const checkout = top && readWorktree(top)?.checkout;
  if (!checkout || isInside(checkout, homedir())) return line;
  const fromHome = isInside(homedir(), checkout)
    ? ["~", "$HOME"].map((home) => join(home, relative(homedir(), checkout)))
    : [];
  const names = [checkout, ...fromHome].map((name) => name.replaceAll(/[^\w/]/g, "\\$&"));
  const path = new RegExp(`(?<![\\w/.-])(?:${names.join("|")})((?:/[^\\s"';:&|)]*)?)(?![\\w.-])`, "g");
  return line.replace(path, (whole, rest: string) =>
    existsSync(top + rest.replace(/[^/]*[*?$].*/, "")) ? top + rest : whole,
  );
}

/** In the project's own folder, its `.venv` is used unless the user has activated another environment. */
function projectsVenv(cwd: string): Record<string, string> {
  const { VIRTUAL_ENV, CONDA_DEFAULT_ENV = "base", PATH } = process.env;
  const venv = join(cwd, ".venv");
  if (VIRTUAL_ENV || CONDA_DEFAULT_ENV !== "base" || !existsSync(join(venv, "pyvenv.cfg"))) return {};
  return { VIRTUAL_ENV: venv, PATH: `${join(venv, "bin")}${delimiter}${PATH}` };
}
