import { SEPARATOR, type TestResult, type TestStatus } from "../test-result.ts";
import type { LineReader } from "./reader.ts";

const STATUSES: Record<string, TestStatus> = { pass: "passed", fail: "failed", skip: "skipped" };
const TEST = /--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)$/;
const PACKAGE = /^(ok {2}|FAIL)\t(\S+)/;
const JSON_EVENT = /^\{.*"Action":"(pass|fail|skip)","Package":"([^"]+)"(?:,"Test":"((?:[^"\\]|\\.)*)")?/;

/** The lines that `-v` adds, which a reader of the output does not need. */
export const GO_CHATTER = /^(=== (RUN|PAUSE|CONT|NAME) |\s*--- PASS: )/;

/** `go test -v`, where a package's line follows its tests, or `go test -json`. */
export function goReader(): LineReader {
  const tests: TestResult[] = [];
  const failedPackages = new Set<string>();
  let pending: TestResult[] = [];
  const result = (file: string, name: string, word: string): TestResult => ({
    file,
    name: name.replaceAll("/", SEPARATOR),
    status: STATUSES[word.toLowerCase()] ?? "failed",
  });
  return {
    read(line) {
      const [, action = "", inPackage = "", test] = JSON_EVENT.exec(line) ?? [];
      if (test) tests.push(result(inPackage, test, action));
      else if (action === "fail") failedPackages.add(inPackage);

      const [, word = "", name] = TEST.exec(line) ?? [];
      if (name) pending.push(result("", name, word));
      const [, verdict, file] = PACKAGE.exec(line) ?? [];
      if (!file) return;
      for (const test of pending) tests.push({ ...test, file });
      pending = [];
      if (verdict === "FAIL") failedPackages.add(file);
    },
    results() {
      const explained = new Set(tests.filter(({ status }) => status === "failed").map(({ file }) => file));
      const broken = [...failedPackages].filter((file) => !explained.has(file));
      return [...tests, ...broken.map((file) => result(file, "", "fail"))];
    },
  };
}
