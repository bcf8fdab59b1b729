import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { commitWork } from "../../../src/system/git/commit-work.ts";
import { advanceGoal, mergeCandidate } from "../../../src/system/git/land-task.ts";
import { findRepo } from "../../../src/system/git/repo.ts";
import { startGoal } from "../../../src/system/git/start-goal.ts";
import { openWorktree } from "../../../src/system/git/worktree.ts";
import { runShell } from "../../../src/system/process/supervise.ts";
import { FAST_TMP, scratchFolder } from "../../support/scratch.ts";

export const GOAL = "rounds/T-001";
export const LINES = "1\n2\n3\n4\n5\n6\n7\n8\n9\n";

/** Git as the user runs it. The code under test gets no such identity. */
export function git(cwd, ...args) {
  const user = ["-c", "user.name=Ada", "-c", "user.email=ada@example.com", "-c", "core.quotePath=false"];
  return execFileSync("git", [...user, "-c", "maintenance.auto=false", ...args], {
    cwd,
    encoding: "utf8",
    stdio: "pipe",
  }).trimEnd();
}

/** Null deletes a file. */
export function write(folder, files, mode?) {
  for (const [name, text] of Object.entries(files)) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    if (text === null) rmSync(path, { recursive: true });
    else writeFileSync(path, text, { mode });
  }
}

export const read = (folder, name) => readFileSync(join(folder, name), "utf8");

export function commit(folder, files, message = "Edit") {
  write(folder, files);
  git(folder, "add", "-A");
  git(folder, "commit", "-qm", message);
  return git(folder, "rev-parse", "HEAD");
}

export function scratch() {
  const root = scratchFolder("rounds git é ", FAST_TMP);
  vi.stubEnv("HOME", root);
  vi.stubEnv("XDG_CONFIG_HOME", join(root, "config"));
  vi.stubEnv("XDG_STATE_HOME", join(root, "state"));
  vi.stubEnv("GIT_CONFIG_GLOBAL", "/dev/null");
  vi.stubEnv("GIT_CONFIG_NOSYSTEM", "1");
  for (const who of ["AUTHOR", "COMMITTER"]) {
    for (const field of ["NAME", "EMAIL"]) vi.stubEnv(`GIT_${who}_${field}`, undefined);
  }
  onTestFinished(() => {
    vi.unstubAllEnvs();
  });
  return root;
}

export async function project(files = {}, { folder = "", committed = true } = {}) {
  const root = scratch();
  const top = join(root, "my repo");
  const dir = join(top, folder);
  write(dir, { "a.txt": LINES, "system-agents/bot/journal.jsonl": '{"at":1}\n', ...files });
  git(top, "init", "-qb", "main", "--template=");
  if (committed) {
    git(top, "add", "-A");
    git(top, "commit", "-qm", "Begin");
  }
  return { root, top, dir, repo: await findRepo(dir, join(dir, "system-agents")) };
}

export async function started(...args) {
  const made = await project(...args);
  await startGoal(made.repo, GOAL, { takeChanges: false });
  return made;
}

export const hook = (top, script, name = "pre-commit") =>
  write(top, { [`.git/hooks/${name}`]: `#!/bin/sh\n${script}\n` }, 0o755);

export const open = (repo, name, task, copy = []) =>
  openWorktree(repo, { name, branch: `rounds/task/${task}`, from: GOAL, copy });

export const runHooks =
  (timeoutMs = 60_000) =>
  (line, cwd, env) =>
    runShell(line, { cwd, env, timeoutMs });

export const save = (repo, path, options = {}) =>
  commitWork(repo, path, { message: "Work", author: "bob", hooks: runHooks(), ...options });

export const candidateFor = (repo, task) =>
  mergeCandidate(repo, { goal: GOAL, branch: `rounds/task/${task}`, task, message: `Do ${task}` });

export async function work(repo, name, task, files) {
  const { path } = await open(repo, name, task);
  write(path, files);
  await save(repo, path);
  return path;
}

export async function land(repo, task, files?) {
  if (files) await work(repo, "bob", task, files);
  const candidate = await candidateFor(repo, task);
  if (candidate.kind !== "merged" || !(await advanceGoal(repo, GOAL, candidate))) throw new Error(candidate.kind);
  return candidate.commit;
}

/** All that the user would notice changing in their checkout. The status names HEAD and each staged file's content. */
export const checkoutState = (top) =>
  [["status", "--porcelain=v2", "--branch"], ["diff"], ["stash", "list"]].map((args) => git(top, ...args));
