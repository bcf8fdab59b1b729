import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { fingerprint } from "../../../src/system/git/fingerprint.ts";
import { dirtyFiles, findRepo, resolveRef } from "../../../src/system/git/repo.ts";
import { git, project, scratch, write } from "./fixture.ts";

test("there is no repository outside one, in a folder that one ignores, or without git", async () => {
  const { root, top } = await project({ ".gitignore": "play/\n", "play/app/x": "" });
  expect(await findRepo(root, "system-agents")).toBeUndefined();
  expect(await findRepo(join(top, "play/app"), "system-agents")).toBeUndefined();
  vi.stubEnv("PATH", root);
  expect(await findRepo(top, "system-agents")).toBeUndefined();
});

test("dirty files are named from the project and leave out the workspace", async () => {
  const { root, top, dir } = await project({ "old.txt": "x" }, { folder: "apps/[web]" });
  write(dir, { "a.txt": "", "new dir/naïve 名.txt": "", "system-agents/x": "", "../../top.txt": "" });
  git(dir, "mv", "old.txt", "moved.txt");
  symlinkSync(dir, join(root, "link"));
  vi.stubEnv("GIT_DIR", join(root, "elsewhere"));
  vi.stubEnv("GIT_INDEX_FILE", join(root, "index"));
  const repo = await findRepo(join(root, "link"), join(root, "link/system-agents"));
  expect(repo.top).toBe(top);
  expect(await dirtyFiles(repo)).toEqual(["a.txt", "moved.txt", "new dir/naïve 名.txt", "old.txt", "../../top.txt"]);
  expect(await resolveRef(repo, "main")).toMatch(/^[0-9a-f]{40}$/);
  expect(await resolveRef(repo, "--all")).toBeUndefined();
});

test("a fingerprint follows the project's own files only", async () => {
  const root = scratch();
  write(root, { "src/a": "1" });
  const first = await fingerprint(root, join(root, "system-agents"));
  write(root, { "system-agents/x": "", "src/node_modules/y": "" });
  expect(await fingerprint(root, "system-agents")).toBe(first);
  write(root, { "src/a": "22" });
  expect(await fingerprint(root, "system-agents")).not.toBe(first);
});
