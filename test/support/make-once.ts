// Writing the files that `git init` and `rounds init` made for an earlier test is much cheaper than running them again.
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";

const copies = new Map();
let usedInThisTest = false;

/** Fills `folder` with `make`, or with what that made for the same `key` before. */
export async function makeOnce(folder, key, make) {
  // Copies share their workspace's id, so a test's second project is always made afresh.
  if (usedInThisTest) return make();
  usedInThisTest = true;
  onTestFinished(() => {
    usedInThisTest = false;
  });
  if (copies.has(key)) return writeTree(folder, copies.get(key));
  await make();
  copies.set(key, readTree(folder));
}

const readTree = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => !/^\.git\/hooks\/.*\.sample$/.test(name))
    .sort()
    .map((name) => {
      const stats = statSync(join(folder, name));
      return { name, mode: stats.mode, bytes: stats.isFile() && readFileSync(join(folder, name)) };
    });

function writeTree(folder, entries) {
  for (const { name, mode, bytes } of entries) {
    if (bytes) writeFileSync(join(folder, name), bytes, { mode });
    else mkdirSync(join(folder, name), { mode, recursive: true });
  }
}
