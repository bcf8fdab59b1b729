import { lstatSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { readJUnit } from "../../core/proof/formats/junit.ts";
import type { TestResult } from "../../core/proof/test-result.ts";
import { ifPossible, readFrom, readOrEmpty } from "../../system/files/files.ts";

const LARGEST_REPORT = 64 * 1024 * 1024;
const FOLDERS_SEARCHED = 3000;
const NO_REPORTS_IN = /^(\.git|node_modules|\.?venv|vendor|__pycache__|src|classes|deps|incremental|\.fingerprint)$/;
/** A file's time comes from a coarser clock than `Date.now()`. */
const CLOCK_LAG_MS = 10;

export function readReport(path: string): TestResult[] {
  const isReport = ifPossible(
    () => lstatSync(path).size < LARGEST_REPORT && readFrom(path, 0, 4096).includes("<testsuite"),
  );
  return isReport ? readJUnit(readOrEmpty(path)) : [];
}

/** The tests in the JUnit reports that a run has written: those that its command names, and those in its folder. */
export function junitReportsIn(cwd: string, steps: string[], startedAt: number): TestResult[] {
  const named = steps.flatMap((step) => step.match(/[^\s="':]+\.xml\b/g) ?? []);
  const found = new Set(named.map((path) => resolve(cwd, path)));
  const folders = [cwd];
  for (const folder of folders) {
    for (const entry of ifPossible(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
      if (entry.name.endsWith(".xml")) found.add(join(folder, entry.name));
      else if (entry.isDirectory() && !NO_REPORTS_IN.test(entry.name) && folders.length < FOLDERS_SEARCHED)
        folders.push(join(folder, entry.name));
    }
  }
  const isFresh = (path: string): boolean => {
    const stat = ifPossible(() => lstatSync(path));
    return !!stat?.isFile() && stat.mtimeMs >= startedAt - CLOCK_LAG_MS;
  };
  return [...found].filter(isFresh).flatMap(readReport);
}
