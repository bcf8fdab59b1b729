import { expect, test } from "vitest";
import { parse } from "yaml";
import { readConfig } from "../../../../src/core/protocol/settings/read-config.ts";

test.each(["", "# all comments\n", "---\n", "{}", "checks:\nlimits:\ngates: null\n"])(
  "%j gives the defaults",
  (text) => {
    expect(readConfig(text)).toMatchObject({ checks: {}, gates: [], parallel: 1, limits: { turns: 200 } });
  },
);

test.each([
  ["checks: {test: true, lint: 'a, b'} # both", { checks: { test: "true", lint: "a, b" } }],
  ["checks:\n  Test:unit: echo a: b # why", { checks: { "test:unit": "echo a: b" } }],
  ['checks:\n  test: grep "a # b" c#d #4', { checks: { test: 'grep "a # b" c#d #4' } }],
  ["allow:\n- Bash(npm test) #why\n- Bash(make all) #1 reason", { allow: ["Bash(npm test)", "Bash(make all)"] }],
  [
    "setup: npm ci --silent #for the lockfile\ncopy: [a b #one\n , c]",
    { setup: "npm ci --silent", copy: ["a b", "c"] },
  ],
  ['checks:\n  test: "echo # a" # why', { checks: { test: "echo # a" } }],
  ['checks:\n  test: "./my tool" --all', { checks: { test: '"./my tool" --all' } }],
  ["checks:\n  test: [ -f a ] && [ -f b ]", { checks: { test: "[ -f a ] && [ -f b ]" } }],
  ["checks:\n  test: [[ -f a ]]", { checks: { test: "[[ -f a ]]" } }],
  ["setup: |\n  make # all\n  make test", { setup: "make # all\nmake test\n" }],
  ["checks: {test: x}\ngates: Check: Test, approval", { gates: ["check:test", "approval"] }],
  ["allow: Bash(git log:*), Bash(echo a, b)", { allow: ["Bash(git log:*)", "Bash(echo a, b)"] }],
  ["copy:\n- .env #secrets\n# - old\n- *.pem", { copy: [".env", "*.pem"] }],
  ["copy: [\n  a, # one\n  b,\n]", { copy: ["a", "b"] }],
  ["\ufeffParallel-Checks: '2'\r\nISOLATE: Yes\r\n", { parallel_checks: 2, isolate: true }],
  [
    "limits: {budget_usd: $7.50, tokens: 5M, turn_timeout: 1h30m}",
    { limits: { budget_usd: 7.5, tokens: 5e6, turn_timeout: 54e5 } },
  ],
  ["limits:\n  tokens: 1,500,000", { limits: { tokens: 15e5 } }],
  ["```yaml\nsetup: npm\u00a0ci\n```", { setup: "npm ci" }],
  ["setup:\n  npm ci\n    --silent\n  make", { setup: "npm ci --silent\nmake" }],
  [
    "providers:\n  Claude:\n    args: --name 'a b'\n    env: {DEBUG: 1}",
    { providers: { claude: { args: ["--name", "a b"], env: { DEBUG: "1" } } } },
  ],
  ['{\n  "parallel": 2,\n  "checks": {"test": "x"}\n}\n', { parallel: 2, checks: { test: "x" } }],
])("%j", (text, config) => {
  expect(readConfig(text)).toMatchObject(config);
});

test.each([
  "checks: #the usual ones\n  test: npm test #quick",
  "setup: #none yet\nparallel: 2",
  "allow: #why\n  - Edit #1\n  #2 is gone\n  - 'Bash(a)' #3",
  "setup: |2\n    indented\n  less\n",
  "setup: |+\n  make\n\nparallel: 2",
  "setup: >-\n  make\n  all\n# a comment\nparallel: 2",
  'setup: "a\\tb\\u00e9 \\\n  c"',
  "setup: !!str make",
  "checks:\n  ? test\n  : make",
  "checks: &unused\n  test: &test make\nsetup: *test",
  "providers:\n  claude: &a {args: [a], env: {A: b}}\n  codex: &b {args: [b], path: b}\n  gemini:\n    <<: [*a, *b]",
  "providers:\n  claude:\n    env: &env {A: b}\n  codex: &codex\n    env: *env\n  gemini: *codex",
  "copy: [a, #first\n  'b, c', #second\n]",
])("valid YAML means what it does elsewhere: %j", (text) => {
  const expected = Object.entries(parse(text, { merge: true })).filter(([, value]) => value !== null);
  expect(readConfig(text)).toMatchObject(Object.fromEntries(expected));
  if (text.includes("none yet")) expect(readConfig(text).setup).toBeUndefined();
});

test.each([
  ["checks:\n  test: ! grep -q TODO a", { checks: { test: "! grep -q TODO a" } }],
  ["checks:\n  test: [ -f a ] #why", { checks: { test: "[ -f a ]" } }],
  ["allow: [Bash(echo a, b), Edit]", { allow: ["Bash(echo a, b)", "Edit"] }],
  ["copy:\n- a\n - b", { copy: ["a", "b"] }],
  ["copy:\n- *.pem #keys\n- !keep.pem", { copy: ["*.pem", "!keep.pem"] }],
  ["checks: {test: x}\ngates: [check: test]", { gates: ["check:test"] }],
  ["checks: {test: x}\ngates:\n- check: test #why", { gates: ["check:test"] }],
  ["checks:\n  a: [ -f a ] && b\n  c: make all #why", { checks: { a: "[ -f a ] && b", c: "make all" } }],
  ["copy:\n- @a\n- b c #why", { copy: ["@a", "b c"] }],
  ["parallel:\u00a02", { parallel: 2 }],
  ["limits: {turns:5}", { limits: { turns: 5 } }],
  ["limits:\n  turns:5\n  tokens:6", { limits: { turns: 5, tokens: 6 } }],
  ["setup: make\n  parallel:2", { setup: "make", parallel: 2 }],
])("what YAML would misread is read leniently, and the rest of the file is still YAML: %j", (text, config) => {
  expect(readConfig(text)).toMatchObject(config);
  expect(readConfig(`${text}\ntests:\n- a b #why`).tests).toEqual(["a b"]);
});

test.each([
  ["\nparalel: 2", ':2: "paralel" is not a setting. Did you mean "parallel"?'],
  ["budget_usd: 5", ':1: "budget_usd" is not a setting here. It belongs under "limits".'],
  ["limits:\n\tturns: 2", ":2: this line is indented with a tab"],
  ["limits:\n  turns: 0", ":2: limits.turns must be more than 0"],
  ["limits:\n  turn_timeout: 30", ':2: limits.turn_timeout "30" is not a length of time'],
  ["limits:\n  budget_usd: 2,50", ':2: limits.budget_usd "2,50" is not a plain number'],
  ["parallel: 1.5", ":1: parallel must be a whole number"],
  ["parallel: 1\nparallel: 2", ":2: parallel is already set on line 1"],
  ["checks: npm test", ':1: "npm test" is not of the form'],
  ["checks:\n  test:", ":2: checks.test has no value"],
  ["checks:\n  test: |\nparallel: 2", ":2: checks.test has no value"],
  ["checks:\n  test: [npm, test]", ":2: checks.test must be one command"],
  ["checks:\n  test: npm test\n    lint: npm run lint", ':3: "lint: npm run lint" is indented more'],
  ["setup:\n  - npm ci\n  - make", ":1: setup must be one command"],
  ["copy: [a, b", ":1: the [ of copy is not closed"],
  [
    "checks: {test: x}\ngates:\n  - approval\n  - check:tset",
    ':4: gate "check:tset" names a check that is not configured. Did you mean "test"?',
  ],
  ["checks: {test: x}\ngates: [test]", ':2: "test" is not a gate. Did you mean "check:test"?'],
  ["providers:\n  codx: {path: x}", ':2: provider "codx" is not known. Did you mean "codex"?'],
])("%j is refused", (text, fault) => {
  expect(() => readConfig(text)).toThrow(`bot/config.yaml${fault}`);
});
