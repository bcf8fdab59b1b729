import { existsSync, renameSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { isInside, realPath } from "../../files/folders.ts";
import { readIn, statsIn, vacateIn } from "../../files/untrusted.ts";
import { createVenv } from "../../python/interpreter.ts";
import { overlay } from "../../python/overlay.ts";
import { changesBetween } from "../objects.ts";
import { headOf, readWorktree, updateWorktree, worktreeTop } from "../places.ts";
import type { Repo } from "../repo.ts";
import { PYTHON_MANIFEST } from "./dependencies.ts";

const USUAL_NAMES = [".venv", "venv", "env"];

/** These make an environment themselves. Any other `setup`, such as `pip install -e .`, needs one to install into. */
const MAKES_ITS_OWN = /-m ?venv\b|\b(virtualenv|uv (sync|venv|run)|poetry|pdm|pipenv)\b/;

const isVenv = (folder: string): boolean => existsSync(join(folder, "pyvenv.cfg"));

/**
 * Gives a Python project's worktree its own virtual environment, which imports the project's code from the worktree.
 * `setupToCome` is the `setup` line that is about to run there, if any.
 */
export async function givePythonEnvironment(repo: Repo, path: string, setupToCome?: string): Promise<void> {
  const top = worktreeTop(path);
  const record = top && readWorktree(top);
  if (!record) return;
  const usual = [...new Set([repo.prefix, ""])].flatMap((folder) => USUAL_NAMES.map((name) => join(folder, name)));
  const active = process.env.VIRTUAL_ENV && realPath(process.env.VIRTUAL_ENV);
  const activeHere = active && isInside(repo.top, active) ? [relative(repo.top, active)] : [];
  const copied = record.copied.map((path) => path.replace(/\/$/, ""));
  const users = [...new Set([...activeHere, ...usual, ...copied])].filter((name) => isVenv(join(repo.top, name)));
  const has = (name: string): boolean => isOwn(repo, top, name);
  const [first = usual[0] ?? ""] = users;
  if (!record.python && users.length === 0 && !usual.some(has)) return;

  if (!MAKES_ITS_OWN.test(setupToCome ?? "")) {
    const wanted = [...(usual.some(has) ? [] : [first]), ...users.filter((name) => copied.includes(name))];
    for (const name of wanted) {
      const base = users.includes(name) ? join(repo.top, name) : active;
      if (!has(name)) await makeOverlay(repo, top, name, base && isVenv(base) ? join(base, "bin/python") : "python3");
    }
  }
  const venv = [...usual, first].find(has) ?? usual[0];
  if (venv !== record.venv) updateWorktree(top, { venv });
}

/** Whether the user has a virtual environment, and the worktree at `path` declares the same dependencies as their commit. */
export async function usersEnvironmentSuffices(repo: Repo, path: string): Promise<boolean> {
  const [head, active] = [headOf(path), process.env.VIRTUAL_ENV];
  const folders = [...USUAL_NAMES.map((name) => join(repo.project, name)), ...(active ? [active] : [])];
  if (!head || !folders.some(isVenv)) return false;
  return !(await changesBetween(repo, "HEAD", head)).some(({ file }) => PYTHON_MANIFEST.test(file));
}

/**
 * Whether the environment is the worktree's own: not a link to the user's, nor a copy whose scripts and installs point
 * there.
 */
function isOwn(repo: Repo, top: string, name: string): boolean {
  const activate = `${readIn(top, join(name, "bin/activate")) ?? ""}`;
  const isCopy = activate.includes(`${repo.top}/`) && !activate.includes(`${top}/`);
  return !!statsIn(top, join(name, "pyvenv.cfg")) && !isCopy;
}

async function makeOverlay(repo: Repo, top: string, name: string, python: string): Promise<void> {
  const venv = vacateIn(top, name);
  // Record it before creating it, so that it never counts as work.
  updateWorktree(top, { copied: [...new Set([...(readWorktree(top)?.copied ?? []), `${name}/`])] });
  const user = await createVenv(python, repo.project, venv);
  if (!user) return;
  // This file is put in place last, so an environment that a crash left half made is invalid and gets rebuilt.
  const [config, aside] = [join(venv, "pyvenv.cfg"), join(venv, "pyvenv.cfg.new")];
  renameSync(config, aside);
  writeFileSync(join(venv, ".gitignore"), "*\n");
  overlay(venv, user, { from: repo.top, to: top });
  renameSync(aside, config);
}
