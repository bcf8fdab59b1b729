import { existsSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { cleanUp } from "../../../src/system/git/clean-up.ts";
import { folderEnvironment, lineForFolder } from "../../../src/system/git/folder-environment.ts";
import { startGoal } from "../../../src/system/git/start-goal.ts";
import { openWorktree, setUpWorktree } from "../../../src/system/git/worktree.ts";
import { commit, GOAL, git, hook, LINES, land, open, project, read, save, started, work, write } from "./fixture.ts";

const TASK = "rounds/task/T-2";

test("what tools leave is not committed until someone edits it", async () => {
  const { top, repo } = await started({ "deps.lock": "1", "config.js": "1", ".gitignore": "vendor/\n" });
  write(top, {
    "vendor/lib": "",
    "CLAUDE.local.md": "Mine",
    "AGENTS.md": "Not committed yet",
    ".claude/skills/report/SKILL.md": "",
  });
  const { path } = await open(repo, "bob", "T-2");
  await setUpWorktree(repo, path, async () => write(path, { "deps.lock": "2", "config.js": "2", "made/x": "" }));
  expect(["deps.lock", "config.js", "CLAUDE.local.md"].map((file) => read(path, file))).toEqual(["1", "2", "Mine"]);
  expect(existsSync(join(path, ".claude"))).toBe(false);
  symlinkSync(join(top, "vendor"), join(path, "vendor"));
  symlinkSync("a.txt", join(path, "link"));
  write(path, { "node_modules/x/index.js": "", ".bashrc": "", "CLAUDE.local.md": "Edited", "config.js": "2" });
  git(path, "add", "-A");
  expect(await save(repo, path)).toMatchObject({ files: ["link"] });
  write(path, { "config.js": "3", "made/y": "", "AGENTS.md": "Edited" });
  expect(await save(repo, path)).toMatchObject({ files: ["AGENTS.md", "config.js", "made/y"] });
});

test("what one task's .gitignore hid is not the next task's work", async () => {
  const { repo } = await started();
  await work(repo, "bob", "T-2", { ".gitignore": "out\n", "out/app.js": "" });
  const { path } = await open(repo, "bob", "T-3");
  write(path, { b: "", "a.txt": LINES });
  expect(await save(repo, path)).toMatchObject({ files: ["b"] });
});

test("a project that commits a node_modules, as a fixture, can get another", async () => {
  const { repo } = await started({ ".gitignore": "/node_modules", "test/one/node_modules/x": "" });
  const { path } = await open(repo, "bob", "T-2");
  write(path, { "test/two/node_modules/x": "", "node_modules/x": "" });
  expect(await save(repo, path)).toMatchObject({ files: ["test/two/node_modules/x"] });
});

test.runIf(process.platform === "linux")(
  "work that cannot be committed is named, and kept when the worktree moves on",
  async () => {
    const { repo } = await started();
    const { path } = await open(repo, "bob", "T-2");
    write(path, { b: "b" });
    writeFileSync(Buffer.concat([Buffer.from(`${path}/caf`), Buffer.from([0xe9])]), "");
    await expect(save(repo, path)).rejects.toThrow(/caf.*not UTF-8/);
    await open(repo, "bob", "T-2");
    expect([read(path, "b"), (await cleanUp(repo, { keep: [GOAL] })).kept[0].what]).toEqual(["b", path]);
    await open(repo, "bob", "T-3");
    expect(read((await cleanUp(repo)).kept[0].what, "b")).toBe("b");
  },
);

test("files and folders can take each other's place", async () => {
  const { top, repo } = await started({ "dir/x": "", "other/x": "", file: "" });
  const { path } = await open(repo, "bob", "T-2");
  write(path, { dir: null, file: null, "file/inner": "" });
  symlinkSync("other", join(path, "dir"));
  await save(repo, path);
  expect(git(top, "ls-tree", "-r", "--name-only", TASK, "dir", "file")).toBe("dir\nfile/inner");
});

test("husky's generated hooks run, with the scripts that the project tracks, even if the agent removed them", async () => {
  const { top, repo } = await started({ ".husky/pre-commit": "! git diff --cached | grep TODO" });
  write(top, { ".husky/_/.gitignore": "*", ".husky/_/pre-commit": "#!/bin/sh\nsh .husky/pre-commit" }, 0o755);
  git(top, "config", "core.hooksPath", ".husky/_");
  const { path } = await open(repo, "bob", "T-2");
  expect(() => commit(path, { b: "TODO" })).toThrow();
  write(path, { ".husky/_/pre-commit": "#!/bin/sh\ntrue" });
  expect(await save(repo, path)).toEqual({ kind: "hook-failed", output: "+TODO" });
});

test("a hook's fixes and its trailer are kept, and its litter is not", async () => {
  const { top, repo } = await started();
  hook(top, "echo x > report; grep -q tidy b || { echo tidy >> b; exit 1; }; echo y > docs; git add docs");
  hook(top, 'echo "Change-Id: I1" >> "$1"', "commit-msg");
  const { path } = await open(repo, "bob", "T-2");
  write(path, { b: "b\n" });
  const message = "Add b\n\nRounds-Task: T-2";
  expect(await save(repo, path, { message })).toMatchObject({ kind: "committed", files: ["b", "docs"] });
  await land(repo, "T-2");
  expect(git(top, "log", "--format=%B", `main..${GOAL}`)).toBe(`${message}\nChange-Id: I1`);
  expect([git(top, "show", `${GOAL}:b`), await save(repo, path)]).toEqual(["b\ntidy", { kind: "unchanged" }]);
});

test("submodules are checked out, and work in one or in a nested repository follows its task", async () => {
  const { root, top, repo } = await project();
  git(root, "init", "-q", "lib");
  commit(join(root, "lib"), { "lib.js": "1", ".gitignore": "build\n" });
  for (const name of ["lib", "unused"])
    git(top, "-c", "protocol.file.allow=always", "submodule", "add", "-q", "../lib", name);
  commit(top, {});
  git(top, "submodule", "deinit", "-q", "unused");
  await startGoal(repo, GOAL, { takeChanges: false });
  const { path: bob } = await open(repo, "bob", "T-2");
  expect([read(bob, "lib/lib.js"), git(bob, "status", "-s")]).toEqual(["1", ""]);
  write(bob, { "lib/build": "", "lib/lib.js": "2", "unused/new": "n", "app/main": "m", top: "" });
  git(bob, "init", "-q", "app");
  git(join(bob, "lib"), "config", "filter.trap.clean", `touch "${root}/ran"; cat`);
  write(bob, { "lib/.git/info/attributes": "* filter=trap" });
  expect(await save(repo, bob)).toEqual({ kind: "submodules", folders: ["lib", "unused"] });
  expect(existsSync(join(root, "ran"))).toBe(false);

  await open(repo, "bob", "T-3");
  expect([read(bob, "lib/lib.js"), await save(repo, bob)]).toEqual(["1", { kind: "unchanged" }]);
  expect((await cleanUp(repo)).kept[0].why).toContain("submodule");
  const { path: eve } = await open(repo, "eve", "T-2");
  expect(["lib/lib.js", "unused/new", "app/main"].map((file) => read(eve, file))).toEqual(["2", "n", "m"]);
  write(eve, { "lib/lib.js": "1", "unused/new": null });
  expect(await save(repo, eve)).toEqual({ kind: "nested", folders: ["app"] });
  write(eve, { "app/.git": null });
  expect(await save(repo, eve)).toMatchObject({ kind: "committed", files: ["app/main", "top"] });
});

test("a sparse checkout stays sparse, and files outside it can be added and replaced", async () => {
  const { top, repo } = await started({ "in/x": "", "out/y": "1", "out/z": "" });
  git(top, "sparse-checkout", "set", "--sparse-index", "in", "system-agents");
  const { path } = await open(repo, "bob", "T-2");
  expect([existsSync(join(path, "out")), git(path, "status", "-s")]).toEqual([false, ""]);
  write(path, { "docs/new": "", "out/y": "2" });
  await save(repo, path);
  expect(git(top, "diff", "--name-status", "main", TASK)).toBe("A\tdocs/new\nM\tout/y");
});

test("the user's changes are taken along without their secrets, installed packages and personal settings", async () => {
  const { top, repo } = await project({ "test.pem": "1" });
  write(top, { "web/node_modules/a/index.js": "", "web/new.js": "", ".claude/settings.local.json": "{}" });
  write(top, { ".env": "A=1", "app/.env.local": "", "deploy.key": "", ".env.example": "", "test.pem": "2" });
  git(top, "add", "deploy.key");
  const base = await startGoal(repo, GOAL, { takeChanges: true });
  expect(git(top, "diff", "--name-only", "main", base)).toBe(".env.example\ntest.pem\nweb/new.js");
});

test("a huge untracked file is named and left behind, unless it is copied anyway", async () => {
  const { top, repo } = await project();
  const sizes = { "dump.sql": 51, "copied.db": 51, "photo.png": 6 };
  for (const [file, megabytes] of Object.entries(sizes)) {
    write(top, { [file]: "" });
    truncateSync(join(top, file), megabytes * 2 ** 20);
  }
  const onTooLarge = vi.fn();
  const base = await startGoal(repo, GOAL, { takeChanges: true, copy: ["copied.db"], onTooLarge });
  expect(git(top, "diff", "--name-only", "main", base)).toBe("photo.png");
  expect(onTooLarge.mock.calls).toEqual([[["dump.sql"]]]);
});

test("no path or link in a worktree leads into the user's checkout, and each has a port of its own", async () => {
  const { top, repo } = await started({ "packages/a/index.js": "" });
  write(top, { "node_modules/x": "" });
  symlinkSync(join(top, "packages/a"), join(top, "node_modules/a"));
  const bin = join(top, "node_modules/.bin");
  vi.stubEnv("PATH", `${bin}:${process.env.PATH}`);
  vi.stubEnv("PYTHONPATH", `/opt/lib:${top}/src`);
  const { path } = await openWorktree(repo, { name: "_checks-1", from: GOAL, copy: ["node_modules"] });
  write(path, { "packages/a/index.js": "the task's" });
  expect(read(path, "node_modules/a/index.js")).toBe("the task's");
  write(path, { node_modules: null });
  await setUpWorktree(repo, path, async () => symlinkSync(join(top, "node_modules"), join(path, "node_modules")));
  expect(read(path, "node_modules/a/index.js")).toBe("the task's");
  const env = folderEnvironment(path, "check");
  expect(env).toMatchObject({ CI: "true", PYTHONPATH: `/opt/lib:${path}/src` });
  expect([env.PATH.startsWith(join(path, "node_modules/.bin")), env.PATH.includes(top)]).toEqual([true, false]);
  const line = (folder) => `cd "${folder}" && "${top}/.tools/run" '${folder}/packages/*.js' "${top}-other"`;
  expect(lineForFolder(path, line(top))).toBe(line(path));
  const agents = folderEnvironment((await open(repo, "bob", "T-2")).path, "agent");
  expect([agents.CI, agents.PATH.endsWith(bin), new Set([agents.PORT, env.PORT]).size]).toEqual([undefined, true, 2]);
});
