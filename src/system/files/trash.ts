import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, renameSync } from "node:fs";
import { join } from "node:path";
import { ifPossible, listFolder } from "./files.ts";
import { userStateFolder } from "./folders.ts";

/** Moves a folder away at once, and deletes it in a process that nobody waits for. If it cannot be moved, it stays. */
export function deleteInBackground(folder: string): void {
  const trash = join(userStateFolder(), "trash");
  ifPossible(() => {
    mkdirSync(trash, { recursive: true, mode: 0o700 });
    renameSync(folder, mkdtempSync(join(trash, "folder-")));
    // Also delete what an earlier call left behind.
    const all = listFolder(trash).map(({ name }) => join(trash, name));
    spawn("/bin/rm", ["-rf", "--", ...all], { cwd: "/", detached: true, stdio: "ignore" })
      .on("error", () => {})
      .unref();
  });
}
