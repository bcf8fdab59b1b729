import { accessSync, constants, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join, relative, resolve } from "node:path";
import { ifPossible } from "../../files/files.ts";
import { isInside } from "../../files/folders.ts";
import { readIn, vacateIn } from "../../files/untrusted.ts";
import type { ShellResult } from "../../process/supervise.ts";
import { heads, usersBranch } from "../branches.ts";
import { gitConfig } from "../config.ts";
import { copyFiles } from "../copy-files.ts";
import { identity } from "../objects.ts";
import { literal } from "../paths.ts";
import { readWorktree, updateWorktree } from "../places.ts";
import type { Repo } from "../repo.ts";
import { git, items } from "../run.ts";
import { showRepository } from "./check-out.ts";

/** Runs a commit hook's shell line. Hooks run agents' code, so they are sandboxed like checks. */
export type RunHooks = (line: string, cwd: string, env: Record<string, string>) => Promise<ShellResult>;

export type Hooked = { kind: "passed"; message: string } | { kind: "refused"; output: string };

interface TrialCommit {
  parents: string[];
  branch?: string;
  message: string;
}

const COMMIT_HOOKS = ["pre-commit", "prepare-commit-msg", "commit-msg"];
const MESSAGE = ".git/ROUNDS_MESSAGE";

/** Whether a commit would run a hook, in the user's checkout or, if the hooks are among the project's files, at `top`. */
export async function hasCommitHooks(repo: Repo, top = repo.top): Promise<boolean> {
  const path = await hooksPath(repo);
  const files = [repo.top, top].flatMap((folder) => COMMIT_HOOKS.map((hook) => resolve(folder, path, hook)));
  return files.some((file) => ifPossible(() => accessSync(file, constants.X_OK) ?? true));
}

/** Copies in the hooks that a tool generated and git does not track, as husky's `.husky/_`. Returns their paths. */
export async function copyGeneratedHooks(repo: Repo, top: string): Promise<string[]> {
  const path = await hooksPath(repo);
  const folder = relative(repo.top, resolve(repo.top, path));
  if (isAbsolute(path) || !folder || !isInside(repo.top, resolve(repo.top, path))) return [];
  const files = items(await git(repo.top, ["ls-files", "--others", "-z", "--", literal(folder)]));
  updateWorktree(top, { copied: [...new Set([...(readWorktree(top)?.copied ?? []), ...files])] });
  // Always overwrite: an agent's edit to these untracked hooks would show in no diff.
  copyFiles(repo, top, files, { always: true });
  return files;
}

/**
 * Runs the user's hooks on the bot's index. No agent can fix the name of a task's branch, so a hook that complains of
 * the branch is run again as if on the user's, where the work will land.
 */
export async function runCommitHooks(repo: Repo, top: string, commit: TrialCommit, run: RunHooks): Promise<Hooked> {
  const hooked = await tryCommit(repo, top, commit, run);
  const users = hooked.kind === "refused" && /branch/i.test(hooked.output) && (await usersBranch(repo));
  if (!users) return hooked;
  const again = await tryCommit(repo, top, { ...commit, branch: users.slice(heads("").length) }, run);
  return again.kind === "passed" ? again : { kind: "refused", output: bothRefusals(hooked.output, again.output) };
}

const bothRefusals = (onTasks: string, onUsers: string): string =>
  onTasks === onUsers ? onTasks : `${onTasks}\n\nOn the user's own branch:\n${onUsers}`;

/** Commits in the worktree's own repository, so that hooks see an ordinary commit. Only the result and the message are used. */
async function tryCommit(repo: Repo, top: string, commit: TrialCommit, run: RunHooks): Promise<Hooked> {
  const [parent = "", ...merging] = commit.parents;
  await copyGeneratedHooks(repo, top);
  await showRepository(repo, top, { commit: parent, branch: commit.branch, merging });
  writeFileSync(vacateIn(top, MESSAGE), commit.message);
  const line = `git commit --quiet --allow-empty --cleanup=whitespace --file=${MESSAGE} && git log -1 --no-show-signature --format=%B >${MESSAGE}`;
  updateWorktree(top, { settingUp: true });
  // Many hooks do nothing where CI is set, as it is for checks.
  const { kind, output } = await run(line, top, { ...(await identity(repo)), CI: process.env.CI ?? "" });
  if (kind === "passed") return { kind, message: `${readIn(top, MESSAGE) ?? commit.message}` };
  return { kind: "refused", output: kind === "timed-out" ? `${output}\n(The hook timed out.)`.trim() : output };
}

async function hooksPath(repo: Repo): Promise<string> {
  const path = (await gitConfig(repo)).get("core.hookspath") ?? join(repo.commonDir, "hooks");
  return path.replace(/^~(?=\/)/, homedir);
}
