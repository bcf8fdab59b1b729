import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { isAbsolute, join, relative } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { Expansion } from "../../core/proof/command.ts";
import { isFailureLine } from "../../core/proof/failure-lines.ts";
import { cargoReader } from "../../core/proof/formats/cargo.ts";
import { GO_CHATTER, goReader } from "../../core/proof/formats/go.ts";
import { tapReader } from "../../core/proof/formats/tap.ts";
import { type CheckOutput, SEPARATOR, type Selection, type TestResult } from "../../core/proof/test-result.ts";
import { shellWords } from "../../core/protocol/text/shell-words.ts";
import { ifPossible, listFolder, readOrEmpty } from "../../system/files/files.ts";
import { realPath, upFrom } from "../../system/files/folders.ts";
import { splitLines } from "../../system/process/lines.ts";
import { visibleTmp } from "../../system/sandbox/policy.ts";
import { redact } from "../../system/secrets/redact.ts";
import { junitReportsIn, readReport } from "./junit-reports.ts";
import recorder from "./recorder.js?raw";
import vitestReporter from "./vitest-reporter.js?raw";

/** Collects each test's result from one run of a command, whatever runner it reaches, and changes no file of the project. */
export interface Recording {
  /** The run must be able to write here. */
  folder: string;
  /** A shell statement to put before the command. */
  prelude: string;
  onOutput(text: string): void;
  /** `output` is the end of the run's output. */
  read(output: string): Pick<CheckOutput, "output" | "tests" | "failureLines">;
  discard(): void;
}

const LINE_LENGTH = 2000;
const FAILURE_LINES_KEPT = 5000;
/** Linux limits one environment variable to 128 KiB. */
const IGNORES_LENGTH = 60_000;
const PYTEST_POLL_MS = 50;

export function startRecording(cwd: string, { steps }: Expansion, selection?: Selection): Recording {
  const startedAt = Date.now();
  const folder = mkdtempSync(join(visibleTmp(), "rounds-results-"));
  writeFileSync(join(folder, "recorder.cjs"), recorder);
  writeFileSync(join(folder, "vitest-reporter.mjs"), vitestReporter);
  writeFileSync(
    join(folder, "only.json"),
    JSON.stringify(selection?.only.map((file) => join(realPath(cwd), file)) ?? []),
  );

  // A command may run pytest more than once, and each run writes the same file.
  let pytestRuns = 0;
  const report = join(folder, "pytest.xml");
  const keepReport = () => existsSync(report) && ifPossible(() => renameSync(report, `${report}.${pytestRuns++}.xml`));
  const poll = setInterval(keepReport, PYTEST_POLL_MS);

  // Cargo prints a test's file on stderr and its name on stdout, so the streams are merged to keep their order.
  const statements = [...forNode(folder, steps), forPytest(report, cwd, selection), ...forGo(cwd, steps), "exec 2>&1"];
  const prelude = join(folder, "prelude.sh");
  writeFileSync(prelude, statements.join("\n"));

  const [tap, go, cargo] = [tapReader(), goReader(), cargoReader()];
  const failureLines: string[] = [];
  const lines = splitLines((raw) => {
    const line = stripVTControlCharacters(raw.slice(0, LINE_LENGTH)).trimEnd();
    for (const reader of [tap, go, cargo]) reader.read(line);
    if (failureLines.length < FAILURE_LINES_KEPT && isFailureLine(line)) failureLines.push(redact(line).slice(0, 300));
  });

  return {
    folder,
    prelude: shellWords([".", prelude]),
    onOutput: lines.add,
    read(output) {
      lines.flush();
      const files = listFolder(folder).flatMap((entry) => (entry.isFile() ? join(folder, entry.name) : []));
      const recorded = files.filter((file) => file.endsWith(".jsonl")).flatMap(readRecorded);
      const known = [
        // node:test prints TAP as well.
        ...(recorded.length > 0 ? recorded : tap.results()),
        ...files.filter((file) => file.endsWith(".xml")).flatMap(readReport),
        ...go.results(),
        ...cargo.results(),
      ];
      const root = realPath(cwd);
      const tests = (known.length > 0 ? known : junitReportsIn(cwd, steps, startedAt)).map(
        ({ file, name, status }) => ({
          file: isAbsolute(file) ? relative(root, file) : file,
          name: redact(name.replaceAll(`${root}/`, "")),
          status,
        }),
      );
      const kept = output.split("\n").filter((line) => !GO_CHATTER.test(line) && !line.includes(report));
      return { output: kept.join("\n"), tests, failureLines };
    },
    discard() {
      clearInterval(poll);
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

/** Adds to a variable's value, whatever the check's environment has there. */
const append = (name: string, text: string, otherwise = ""): string =>
  `export ${name}="\${${name}:-${otherwise}}"${shellWords([` ${text}`])}`;

function forNode(folder: string, steps: string[]): string[] {
  const preload = append("NODE_OPTIONS", `--require ${JSON.stringify(join(folder, "recorder.cjs"))}`);
  const start = ["export ROUNDS_RECORD=all", "unset NODE_TEST_CONTEXT"];
  if (!steps.some((step) => step.includes("NODE_OPTIONS="))) return [...start, preload];
  // The project's script replaces NODE_OPTIONS, so a `node` of ours comes first on the PATH and adds the recorder again.
  const bin = join(folder, "bin");
  const shim = ["#!/bin/sh", 'export ROUNDS_PATH="$PATH"', 'PATH="$ROUNDS_PLAIN_PATH"', preload, 'exec node "$@"\n'];
  mkdirSync(bin);
  writeFileSync(join(bin, "node"), shim.join("\n"), { mode: 0o755 });
  return [...start, 'export ROUNDS_PLAIN_PATH="$PATH"', `PATH=${shellWords([bin])}:"$PATH"`];
}

function forPytest(report: string, cwd: string, selection?: Selection): string {
  const others = selection?.others.filter((file) => file.endsWith(".py")) ?? [];
  const ignores = shellWords(others.map((file) => `--ignore=${join(realPath(cwd), file)}`));
  // Only the `junit_family` set here records each test's file.
  const own = shellWords([`--junitxml=${report}`, "-o", "junit_family=xunit1"]);
  return append("PYTEST_ADDOPTS", `${own} ${ignores.length < IGNORES_LENGTH ? ignores : ""}`);
}

/**
 * Setting GOFLAGS would hide the flags saved by `go env -w`, so keep those. Unlike `-v`, `-test.v` does not affect `go
 * build`.
 */
function forGo(cwd: string, steps: string[]): string[] {
  const isGo = steps.some((step) => /\bgo\b/i.test(step)) || upFrom(cwd).some((up) => existsSync(join(up, "go.mod")));
  return isGo ? [append("GOFLAGS", "-test.v", "$(go env GOFLAGS 2>/dev/null)")] : [];
}

/** The check's own code could write this file, so it is validated as untrusted input. */
const readRecorded = (path: string): TestResult[] =>
  readOrEmpty(path)
    .split("\n")
    .flatMap(
      (line) =>
        ifPossible((): TestResult => {
          const { file, titles, status } = JSON.parse(line);
          const known = status === "passed" || status === "skipped" ? status : "failed";
          return { file: String(file), name: titles.join(SEPARATOR), status: known };
        }) ?? [],
    );
