// Builds `dist`, unless this Node has built it since the last change to what goes into it.
import { execFileSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";

const FOLDERS = ["src", "scripts", "agents"];
/** The build removes this first, and writes it once every bundle is there. */
const CODE_CACHE = `dist/main-${process.version}-${process.platform}-${process.arch}.v8`;

/** Unlike `mtime`, this also moves when an older copy of a file is put back. */
const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.ctimeMs ?? 0;
const treeOf = (folder) => [folder, ...readdirSync(folder, { recursive: true }).map((name) => join(folder, name))];

export default function setup() {
  const inputs = ["package.json", "node_modules/.package-lock.json", ...FOLDERS.flatMap(treeOf)];
  // The launcher is the first output, so an input that changed during the build is newer than it.
  const builtAt = changedAt(CODE_CACHE) && changedAt("dist/watchdog.cjs");
  if (inputs.some((path) => changedAt(path) >= builtAt))
    execFileSync(process.execPath, ["scripts/build.js"], { stdio: "inherit" });
}
