import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

/** A folder with a space in its path, removed when the test ends. */
export function scratchFolder(name = "rounds test ") {
  const path = realpathSync(mkdtempSync(join(tmpdir(), name)));
  onTestFinished(() => rmSync(path, { recursive: true, force: true, maxRetries: 5 }));
  return path;
}

/** Such a folder with these files, and ways to read and write more. */
export function scratch(files = {}) {
  const path = scratchFolder();
  const folder = {
    path,
    at: (...parts) => join(path, ...parts),
    read: (file) => readFileSync(join(path, file), "utf8"),
    write(file, text) {
      mkdirSync(dirname(join(path, file)), { recursive: true });
      writeFileSync(join(path, file), text);
    },
  };
  for (const [file, text] of Object.entries(files)) folder.write(file, text);
  return folder;
}
