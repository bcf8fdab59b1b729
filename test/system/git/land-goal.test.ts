import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test, vi } from "vitest";
import { cleanUp } from "../../../src/system/git/clean-up.ts";
import {
  landGoal,
  leaveBranch,
  markDelivered,
  previewLanding,
  unlandedGoals,
} from "../../../src/system/git/land-goal.ts";
import { openPullRequest } from "../../../src/system/git/pull-request.ts";
import { startGoal } from "../../../src/system/git/start-goal.ts";
import { checkoutState, commit, GOAL, git, LINES, land, project, read, started, write } from "./fixture.ts";

async function finished(files, taken = {}) {
  const made = await project({ "keep.txt": "", "gone.txt": "x" });
  write(made.top, taken);
  await startGoal(made.repo, GOAL, { takeChanges: true });
  await land(made.repo, "T-2", files);
  return made;
}

test("a goal merges into a branch that moved on, around the user's uncommitted work", async () => {
  const { top, repo } = await finished({ "a.txt": "new\n", "gone.txt": null });
  commit(top, { mine: "" });
  write(top, { "keep.txt": "staged", "system-agents/bot/journal.jsonl": '{"at":1}\n{"at":2}\n' });
  git(top, "add", "keep.txt");
  const before = git(top, "status", "-s");
  expect(await unlandedGoals(repo)).toEqual([GOAL]);
  expect(await previewLanding(repo, GOAL)).toEqual({
    tip: git(top, "rev-parse", GOAL),
    tasks: ["T-2"],
    commits: [expect.stringMatching(/^\w+ Do T-2$/)],
    stat: expect.stringContaining("2 files changed"),
    target: "main",
  });
  expect(await landGoal(repo, GOAL)).toEqual({ kind: "landed", commit: git(top, "rev-parse", "main") });
  expect([read(top, "a.txt"), git(top, "status", "-s")]).toEqual(["new\n", before]);
  expect(await unlandedGoals(repo)).toEqual([]);
  expect(await landGoal(repo, GOAL)).toEqual({ kind: "nothing" });
});

test.each([
  ["conflict", "a.txt", (top) => commit(top, { "a.txt": "mine" })],
  ["dirty", "a.txt", (top) => write(top, { "a.txt": "mine" })],
  ["in-the-way", "b.txt", (top) => write(top, { "b.txt": "mine" })],
  ["in-the-way", "b.txt", (top) => write(top, { "b.txt": "mine", ".git/info/exclude": "b.txt" })],
])("%s in %s leaves the checkout as it was", async (kind, file, meddle) => {
  const { top, repo } = await finished({ "a.txt": "new", "b.txt": "new" });
  meddle(top);
  const before = checkoutState(top);
  expect(await landGoal(repo, GOAL)).toEqual({ kind, files: [file] });
  expect([checkoutState(top), read(top, file)]).toEqual([before, "mine"]);
  expect(existsSync(join(top, ".git/index.lock"))).toBe(false);
});

test("an ignored file in a folder that the goal replaces by a file is in the way", async () => {
  const { top, repo } = await started({ ".gitignore": "*.db", "data/deep/a.txt": "" });
  await land(repo, "T-2", { "data/": null, data: "now a file" });
  write(top, { "data/deep/mine.db": "mine" });
  expect(await landGoal(repo, GOAL)).toEqual({ kind: "in-the-way", files: ["data/deep/mine.db"] });
  write(top, { "data/deep/mine.db": null });
  expect(await landGoal(repo, GOAL)).toMatchObject({ kind: "landed" });
});

test.each([
  ["are still uncommitted", () => {}],
  ["were staged", (top) => git(top, "add", "-A")],
  ["were committed since", (top) => commit(top, {})],
])("changes that were taken along land cleanly when they %s", async (_, since) => {
  const taken = { "a.txt": "draft\n", "néw.txt": "draft\n", "gone.txt": null, scrap: "x", "keep.txt": "k" };
  const { top, repo } = await finished({ "a.txt": "final\n", "néw.txt": "final\n", scrap: null }, taken);
  since(top);
  expect(await landGoal(repo, GOAL)).toMatchObject({ kind: "landed" });
  expect([git(top, "status", "-s"), git(top, "diff", GOAL)]).toEqual(["", ""]);
});

test("a taken file that the user edited again blocks landing only if the goal changed it too", async () => {
  const { top, repo } = await finished({ "a.txt": "final" }, { "a.txt": "draft", "keep.txt": "draft" });
  write(top, { "a.txt": "later", "keep.txt": "later" });
  expect(await landGoal(repo, GOAL)).toEqual({ kind: "dirty", files: ["a.txt"] });
  write(top, { "a.txt": "draft" });
  expect(await landGoal(repo, GOAL)).toMatchObject({ kind: "landed" });
  expect([read(top, "a.txt"), read(top, "keep.txt"), git(top, "status", "-s")]).toEqual([
    "final",
    "later",
    " M keep.txt",
  ]);
});

test("landing says why when the checkout is busy or detached, or the goal unknown", async () => {
  const { top, repo } = await finished({ b: "" });
  await expect(landGoal(repo, "rounds/T-009")).rejects.toThrow(/no such branch/);
  write(top, { ".git/index.lock": "" });
  await expect(landGoal(repo, GOAL)).rejects.toThrow(/another git command/);
  write(top, { ".git/index.lock": null });
  git(top, "switch", "-q", "--detach");
  await expect(landGoal(repo, GOAL)).rejects.toThrow(/no branch/);
});

test("a squashed branch is left, pushed and drafted as a pull request", async () => {
  const { root, top, repo } = await finished({ b: "" });
  const leave = (name) => leaveBranch(repo, GOAL, { name, squash: true, message: "Add b" });
  await expect(leave("main")).rejects.toThrow(/already exists/);
  await expect(leave("a b")).rejects.toThrow(/not a name/);
  expect(await leave("feature/b")).toBe(await leave("feature/b"));
  markDelivered(repo, GOAL, (await previewLanding(repo, GOAL)).tip);
  expect(await unlandedGoals(repo)).toEqual([]);

  const gh = '#!/bin/sh\nprintf "%s\\n" "$@" > "$HOME/asked"; cat >> "$HOME/asked"; echo pull/1\n';
  write(root, { "bin/gh": gh }, 0o755);
  vi.stubEnv("PATH", `${join(root, "bin")}${delimiter}${process.env.PATH}`);
  const request = { branch: "feature/b", title: "--web $(id)", body: "Body" };
  await expect(openPullRequest(repo, request)).rejects.toThrow(/no remote/);
  git(root, "init", "-q", "--bare", "remote.git");
  git(top, "remote", "add", "origin", join(root, "remote.git"));
  expect(await openPullRequest(repo, request)).toBe("pull/1");
  expect(git(join(root, "remote.git"), "log", "--format=%s", "feature/b")).toBe("Add b\nBegin");
  expect(read(root, "asked")).toBe("pr\ncreate\n--draft\n--head=feature/b\n--title=--web $(id)\n--body-file=-\nBody");
});

test("merge.ff, author.name and the commit-msg hook count as in git merge", async () => {
  const { top, repo: unconfigured } = await finished({ b: "" });
  // As a new command would, it reads who the user is again.
  const repo = { ...unconfigured, user: undefined };
  const settings = { "merge.ff": "false", "user.name": "Ada", "user.email": "a@b.c", "author.name": "Ada L" };
  for (const setting of Object.entries(settings)) git(top, "config", ...setting);
  write(
    top,
    { ".git/hooks/commit-msg": '#!/bin/sh\ngrep -q ^PROJ "$1" && printf "\\nChange-Id: I1\\n" >> "$1"\n' },
    0o755,
  );
  await expect(landGoal(repo, GOAL)).rejects.toThrow(/commit-msg hook refused.*--message/s);
  await landGoal(repo, GOAL, undefined, { message: "PROJ-1 Add b" });
  expect(git(top, "log", "-1", "--merges", "--format=%an|%B")).toBe("Ada L|PROJ-1 Add b\n\nChange-Id: I1");
});

test("after git itself was killed in the middle, the next landing removes its lock and completes it", async () => {
  const { root, top, repo } = await finished({ "a.txt": "new", "b.txt": "new", "gone.txt": null });
  const real = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
  const cut = "printf new > b.txt; rm -f gone.txt a.txt; printf ne > a.txt; : > .git/index.lock; kill -9 $$";
  const path = process.env.PATH;
  write(root, { "bin/git": `#!/bin/sh\ncase "$*" in *--ff-only*) ${cut};; esac\nexec ${real} "$@"\n` }, 0o755);
  vi.stubEnv("PATH", `${join(root, "bin")}${delimiter}${path}`);
  await expect(landGoal(repo, GOAL)).rejects.toThrow(/land again/);
  vi.stubEnv("PATH", path);
  expect(await landGoal(repo, GOAL)).toMatchObject({ kind: "landed" });
  expect([git(top, "status", "-s"), read(top, "b.txt")]).toEqual(["", "new"]);
});

test.each([
  ["the branch is locked", (top) => write(top, { ".git/refs/heads/main.lock": "" })],
  [
    "a filter fails",
    (top) => {
      write(top, { ".git/info/attributes": "keep.txt filter=big\n" });
      for (const [key, value] of Object.entries({ clean: "cat", smudge: "false", required: "true" }))
        git(top, "config", `filter.big.${key}`, value);
    },
  ],
])("if %s, what git has written is put back", async (_, meddle) => {
  const { top, repo } = await finished({ "a.txt": "new", "b/new.txt": "", "gone.txt": null, "keep.txt": "new" });
  meddle(top);
  write(top, { mine: "mine" });
  const before = checkoutState(top);
  await expect(landGoal(repo, GOAL)).rejects.toThrow(/^Nothing was merged: git could not update(?!.*fatal:)/s);
  expect([checkoutState(top), existsSync(join(top, "b"))]).toEqual([before, false]);
  write(top, { ".git/refs/heads/main.lock": "", ".git/info/attributes": "" });
  write(top, { ".git/refs/heads/main.lock": null });
  expect(await landGoal(repo, GOAL)).toMatchObject({ kind: "landed" });
});

/** Runs the indented git commands of a failure's message. */
const follow = (error, cwd) => execFileSync("sh", ["-ec", error.message.match(/^ {2}git .*/gm).join("\n")], { cwd });

test.each(["--assume-unchanged", "--skip-worktree"])("an edit that %s hides is named", async (flag) => {
  const { top, repo } = await finished({ "a.txt": "new" });
  git(top, "update-index", flag, "a.txt");
  write(top, { "a.txt": "mine" });
  follow(await landGoal(repo, GOAL).catch((error) => error), top);
  expect(await landGoal(repo, GOAL)).toEqual({ kind: "dirty", files: ["a.txt"] });
});

test("unresolved conflicts are neither taken along nor landed on", async () => {
  const { top, repo } = await finished({ "a.txt": "new" });
  write(top, { "keep.txt": "stashed" });
  git(top, "stash");
  commit(top, { "keep.txt": "committed" });
  expect(() => git(top, "stash", "pop")).toThrow();
  await expect(landGoal(repo, GOAL)).rejects.toThrow("unresolved conflicts in keep.txt");
  await expect(startGoal(repo, "rounds/T-9", { takeChanges: true })).rejects.toThrow(
    "unresolved conflicts in keep.txt",
  );
});

test("a branch of the user's named rounds is explained", async () => {
  const { top, repo } = await project();
  git(top, "switch", "-c", "rounds");
  await expect(startGoal(repo, GOAL, { takeChanges: false })).rejects.toThrow("git branch -m rounds my-rounds");
});

/** A goal that began at a commit with a file which the user has then amended away. */
async function amended(files = {}) {
  const made = await project({ ".env": "TOKEN=1" });
  await startGoal(made.repo, GOAL, { takeChanges: false });
  await land(made.repo, "T-2", { "a.txt": LINES.replace("2", "two") });
  write(made.top, { ...files, ".env": null });
  git(made.top, "commit", "-qam", "Amended", "--amend");
  return made;
}

test("a commit that the user has amended does not come back with a goal, or with its later tasks", async () => {
  const { top, repo } = await amended();
  expect(await previewLanding(repo, GOAL)).toMatchObject({ commits: [expect.stringContaining("Do T-2")] });
  await leaveBranch(repo, GOAL, { name: "review", squash: false, message: "" });
  expect(git(top, "log", "--format=%s", "review")).toBe("Do T-2\nAmended");
  await landGoal(repo, GOAL);
  expect(await unlandedGoals(repo)).toEqual([]);
  await land(repo, "T-3", { "b.txt": "" });
  await landGoal(repo, GOAL);
  expect([git(top, "log", "--format=%s"), existsSync(join(top, ".env"))]).toEqual(["Do T-3\nDo T-2\nAmended", false]);
  expect((await cleanUp(repo)).removed).toContain(GOAL);
});

test("a conflict with an amended commit changes nothing, and names the goal's own commits", async () => {
  const { top, repo } = await amended({ "a.txt": "mine" });
  const before = checkoutState(top);
  const { message } = await landGoal(repo, GOAL).catch((error) => error);
  expect(checkoutState(top)).toEqual(before);
  expect(git(top, "log", "--format=%s", /cherry-pick (.*)/.exec(message)?.[1])).toBe("Do T-2");
});

test("nor does an amended commit come back with a goal that has a merge in it", async () => {
  const { top, repo } = await project();
  commit(top, { ".env": "TOKEN=1", "b.txt": "" });
  await startGoal(repo, GOAL, { takeChanges: false });
  await land(repo, "T-2", { "a.txt": "" });
  git(top, "rm", "-q", ".env");
  git(top, "commit", "-qm", "Amended", "--amend");
  git(top, "switch", "-q", GOAL);
  git(top, "merge", "-q", "--no-edit", "main");
  git(top, "switch", "-q", "main");
  const { message } = await landGoal(repo, GOAL).catch((error) => error);
  git(top, "merge", "--squash", /--squash (.*)/.exec(message)?.[1]);
  expect([git(top, "log", "--format=%s"), git(top, "diff", "--cached", "--name-only")]).toEqual([
    "Amended\nBegin",
    ".env\na.txt",
  ]);
});

test("a goal that lands on another branch brings the commits of the one that it began on", async () => {
  const { top, repo } = await project();
  git(top, "switch", "-c", "feature");
  commit(top, { "feature.txt": "" });
  await startGoal(repo, GOAL, { takeChanges: false });
  await land(repo, "T-2", { "b.txt": "" });
  git(top, "switch", "main");
  await landGoal(repo, GOAL);
  expect(git(top, "log", "--format=%s")).toBe("Do T-2\nEdit\nBegin");
});

test("a commit that was amended on a detached HEAD does not come back with a goal", async () => {
  const { top, repo } = await project({ ".env": "TOKEN=1" });
  git(top, "switch", "-q", "--detach");
  await startGoal(repo, GOAL, { takeChanges: false });
  await land(repo, "T-2", { "b.txt": "" });
  git(top, "rm", "-q", ".env");
  git(top, "commit", "-qm", "Amended", "--amend");
  git(top, "switch", "-qC", "main");
  await landGoal(repo, GOAL);
  expect(git(top, "log", "--format=%s")).toBe("Do T-2\nAmended");
});

test("the branch that a goal began on may be renamed", async () => {
  const { top, repo } = await project();
  git(top, "switch", "-qc", "topic");
  commit(top, { "mine.txt": "" }, "Mine");
  await startGoal(repo, GOAL, { takeChanges: false });
  await land(repo, "T-2", { "b.txt": "" });
  git(top, "branch", "-m", "feature");
  git(top, "switch", "-q", GOAL);
  await expect(landGoal(repo, GOAL)).rejects.toThrow(/git switch feature$/);
  git(top, "switch", "-q", "main");
  await landGoal(repo, GOAL);
  expect(git(top, "log", "--format=%s")).toBe("Do T-2\nMine\nBegin");
});

test.each([
  ["and edited since", {}, { "a.txt": "rewritten", "b.txt": null }],
  ["beside an edit of the same file", { "a.txt": LINES.replace("9", "nine") }, { "c.txt": "" }],
])("a goal that the user has squash-merged, %s, no longer waits", async (_, before, after) => {
  const { top, repo } = await finished({ "a.txt": LINES.replace("2", "two"), "b.txt": "b" });
  commit(top, { ...before, "mine.txt": "" });
  git(top, "checkout", GOAL, "--", "b.txt");
  git(top, "commit", "-qm", "Only a part");
  expect(await unlandedGoals(repo)).toEqual([GOAL]);
  git(top, "merge", "--squash", GOAL);
  git(top, "commit", "-qm", "Squashed");
  const head = commit(top, after);
  expect([await unlandedGoals(repo), (await previewLanding(repo, GOAL)).commits]).toEqual([[], []]);
  expect(await startGoal(repo, GOAL, { takeChanges: false })).toBe(head);
});

test("a branch that git cannot delete after a landing is reported as kept", async () => {
  const { top, repo } = await finished({ "b.txt": "" });
  await landGoal(repo, GOAL);
  write(top, { ".git/packed-refs.lock": "" });
  git(top, "config", "core.packedRefsTimeout", "0");
  expect((await cleanUp(repo)).kept).toContainEqual({ what: GOAL, why: expect.stringContaining("not be cleaned up") });
});
