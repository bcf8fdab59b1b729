import { SEPARATOR, type TestResult, type TestStatus } from "../test-result.ts";
import type { LineReader } from "./reader.ts";

const STATUSES: Record<string, TestStatus> = { ok: "passed", FAILED: "failed", ignored: "skipped" };
const TARGET = /^\s+(?:Running (?:unittests )?(\S+)|Doc-tests )/;
const TEST = /^test (.+?)(?: - should panic| - compile(?: fail)?)? \.\.\. ?(.*)$/;
const STATUS = /^(ok|FAILED|ignored)(,.*)?$/;
const DOC_TEST = /^(.+?) - (.*?) ?\(line \d+\)$/;

/** `cargo test`. With `--nocapture`, a test's own output comes between its name and its status. */
export function cargoReader(): LineReader {
  const tests: TestResult[] = [];
  let target = "";
  let running = false;
  let waiting: string | undefined;
  return {
    read(line) {
      const started = TARGET.exec(line);
      if (started) target = started[1] ?? "";
      if (/^running \d+ tests?$/.test(line)) running = true;
      if (line === "failures:" || line.startsWith("test result: ")) running = false;
      if (!running) return;
      const [, name = waiting, rest = line] = TEST.exec(line) ?? [];
      const status = STATUSES[STATUS.exec(rest)?.[1] ?? ""];
      waiting = status ? undefined : name;
      if (!name || !status) return;
      // Strip the line number from a doc test's name, since it moves.
      const [, file = target, item] = DOC_TEST.exec(name) ?? [];
      const path = item === undefined ? name : `${item || "module"} (doc)`;
      tests.push({ file, name: path.replaceAll("::", SEPARATOR), status });
    },
    results: () => tests,
  };
}
