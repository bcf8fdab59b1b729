// Node preloads this into every process of a check. In a test runner it notes each test's result, and in any other
// process it does nothing. It runs on the project's own Node, as CommonJS, so it needs no more than Node 18.
const fs = require("node:fs");
const path = require("node:path");

const { env, argv, execArgv } = process;
const preload = `--require ${JSON.stringify(__filename)}`;
const only = JSON.parse(fs.readFileSync(path.join(__dirname, "only.json"), "utf8"));

function record(file, titles, status) {
  try {
    const line = JSON.stringify({ file: file || "", titles: titles.filter(Boolean), status });
    fs.appendFileSync(path.join(__dirname, `${process.pid}.jsonl`), `${line}\n`);
  } catch {
    // Recording must never fail a check.
  }
}

/** Hides the recorder from child processes: if a test starts a runner, those results are not the project's tests. */
function hideFromChildren() {
  delete env.ROUNDS_RECORD;
  const rest = (env.NODE_OPTIONS || "").split(preload).join("").trim();
  if (rest) env.NODE_OPTIONS = rest;
  else delete env.NODE_OPTIONS;
}

function addArguments(first, last) {
  const end = argv.indexOf("--");
  // In a monorepo, most packages have none of the selected files.
  const none = only.length > 0 && !argv.includes("--passWithNoTests") ? ["--passWithNoTests"] : [];
  argv.splice(end < 0 ? argv.length : end, 0, ...none, ...last);
  argv.splice(argv[2] === "run" ? 3 : 2, 0, ...first);
}

function vitest() {
  const own = argv.some((word) => word.startsWith("--reporter")) ? [] : ["--reporter=default"];
  globalThis[Symbol.for("rounds.record")] = record;
  addArguments(only, [...own, `--reporter=${path.join(__dirname, "vitest-reporter.mjs")}`]);
}

function jest() {
  if (argv.some((word) => /^--test-?results-?processor/i.test(word))) return;
  const patterns = only.map((file) => file.replace(/[.*+?^${}()|[\]\\]/g, "\\$&"));
  addArguments(patterns, [`--testResultsProcessor=${__filename}`]);
}

/** What Jest calls as its results processor. */
module.exports = (results) => {
  for (const { testFilePath: file, testResults, testExecError } of results.testResults) {
    for (const { ancestorTitles, title, status } of testResults)
      record(file, [...ancestorTitles, title], status === "passed" || status === "failed" ? status : "skipped");
    if (testExecError) record(file, [], "failed");
  }
  return results;
};

/** Mocha takes one reporter only, so this listens to its runner's events. */
function mocha() {
  const { prototype } = require("node:events");
  const { emit } = prototype;
  const statuses = new Map(Object.entries({ pass: "passed", fail: "failed", pending: "skipped" }));
  const seen = new WeakSet();
  prototype.emit = function (...args) {
    const [event, test] = args;
    if (statuses.has(event) && typeof test?.titlePath === "function" && (event === "fail" || !seen.has(test))) {
      seen.add(test);
      record(test.file, test.titlePath(), statuses.get(event));
    }
    return emit.apply(this, args);
  };
}

/** AVA takes no reporter, so this listens to the messages from its workers, which are threads or processes. */
function ava() {
  const { prototype } = require("node:events");
  const { emit } = prototype;
  const fileFailures = ["hook-failed", "uncaught-exception", "unhandled-rejection", "internal-error"];
  const note = ({ type, testFile, title, skip, todo, knownFailing }) => {
    if (type === "selected-test" && (skip || todo)) record(testFile, [title], "skipped");
    // `test.failing` passes when its body fails, so it proves no more than a skipped test does.
    else if (type === "test-passed") record(testFile, [title], knownFailing ? "skipped" : "passed");
    else if (type === "test-failed") record(testFile, [title], "failed");
    else if (fileFailures.includes(type)) record(testFile, [], "failed");
  };
  prototype.emit = function (...args) {
    // AVA's own listener adds `testFile` to the message, so it goes first.
    const heard = emit.apply(this, args);
    if (args[0] === "message" && args[1]?.ava?.testFile) note(args[1].ava);
    return heard;
  };
}

/**
 * A second `--test-reporter` is an error beside a project's own that has no destination, so this reads the events as
 * they enter the stream that feeds the reporters.
 */
function nodeTest(isTestFile) {
  const { prototype } = require("node:stream").Readable;
  const { push } = prototype;
  const suites = [];
  const seen = new Set();
  const note = (type, { name, nesting, file, skip, todo, details = {} }) => {
    if (type === "test:start") suites.splice(nesting, suites.length, name);
    if (type !== "test:pass" && type !== "test:fail") return;
    const failed = type === "test:fail";
    if (details.type === "suite" && (!failed || details.error?.failureType === "subtestsFailed")) return;
    const status = skip || todo ? "skipped" : failed ? "failed" : "passed";
    seen.add(status);
    record(argv[1] && !execArgv.includes("--test") ? argv[1] : file, [...suites.slice(0, nesting), name], status);
  };
  prototype.push = function (...args) {
    if (args[0]?.data && this.constructor.name === "TestsStream") note(args[0].type, args[0].data);
    return push.apply(this, args);
  };
  if (!isTestFile) return;
  if (only.length > 0 && !only.includes(fs.realpathSync(argv[1]))) process.exit(0);
  process.on("exit", (code) => {
    if (code !== 0 && !seen.has("failed")) record(argv[1], [], "failed");
    else if (seen.size === 0 && /(^|[._-])(test|spec)[._-]/.test(path.basename(argv[1]))) record(argv[1], [], "passed");
  });
}

const RUNNERS = [
  [/\/vitest\/vitest\.mjs$/, vitest],
  [/\/(jest(-cli)?\/bin\/jest|react-scripts\/scripts\/test)\.js$/, jest],
  [/\/mocha\/(bin\/_?mocha(\.js)?|lib\/cli\/cli\.c?js)$/, mocha],
  [/\/ava\/(entrypoints\/)?cli\.m?js$/, ava],
];

/** Mocha's launcher runs the tests in a child: always before version 6, and since then when it has options for Node. */
const MOCHA_CHILD = /\/mocha\/(lib\/cli\/cli\.c?js|bin\/_mocha)$/;

function start() {
  const main = argv[1] && fs.existsSync(argv[1]) ? fs.realpathSync(argv[1]) : "";
  const runner = RUNNERS.find(([program]) => program.test(main))?.[1];
  const isTestFile = env.NODE_TEST_CONTEXT !== undefined && main !== "";
  if (runner) runner();
  else if (!execArgv.includes("--test") || execArgv.join(" ").match(/isolation[= ]none/)) nodeTest(isTestFile);
  if (runner === mocha && !MOCHA_CHILD.test(main)) env.ROUNDS_RECORD = "mocha-child";
  else if (runner || isTestFile) hideFromChildren();
}

// Our `node` shim removed itself from the PATH to find the real one, so restore the PATH.
if (env.ROUNDS_PATH) env.PATH = env.ROUNDS_PATH;
delete env.ROUNDS_PATH;
if (env.ROUNDS_RECORD === "all" || (env.ROUNDS_RECORD && MOCHA_CHILD.test(argv[1]))) start();
