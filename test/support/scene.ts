// A git project that is costly to set up, such as one with a finished run, made once for the tests of a file.
//
//   const finished = scene(async () => { const p = await project(…); await p.ok("run"); return p; });
//   test("…", async () => { const p = await finished(); … });
//
// Each test gets the files afresh at the same path, as worktrees and the local state are found by the project's path.
// Only the first test's processes are ended with it, so await every command.
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, onTestFinished } from "vitest";
import type { project } from "./project.ts";
import { FAST_TMP } from "./scratch.ts";

const EXACTLY = { recursive: true, verbatimSymlinks: true, preserveTimestamps: true };
const remove = (folder) => rmSync(folder, { recursive: true, force: true, maxRetries: 5 });

export function scene(make) {
  let kept: { p: Awaited<ReturnType<typeof project>>; copy: string } | undefined;
  afterAll(() => kept && remove(kept.copy));
  return async () => {
    if (!kept) {
      const p = await make();
      kept = { p, copy: mkdtempSync(join(FAST_TMP, "rounds-scene-")) };
      cpSync(p.folder, kept.copy, EXACTLY);
      return p;
    }
    const { p, copy } = kept;
    onTestFinished(() => remove(p.folder));
    cpSync(copy, p.folder, EXACTLY);
    // Refreshes git's index, which knows the files by their inodes.
    await p.git("status");
    return p;
  };
}
