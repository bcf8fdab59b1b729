import { describe, expect, test } from "vitest";
import { hasRunner, manifest } from "../../support/runners.ts";
import { recorded } from "./recorded.ts";

const suites = (head) => ({
  "test/a.test.js": `${head}
describe("sums", () => {
  it("adds", () => {});
  it("carries", () => { throw new Error("no"); });
  it.skip("rounds", () => {});
});`,
  "test/b.test.js": `${head}\nit("other", () => {});`,
});
const OF_A = [
  "failed test/a.test.js: sums > carries",
  "passed test/a.test.js: sums > adds",
  "skipped test/a.test.js: sums > rounds",
];
const OTHER = "passed test/b.test.js: other";
const BROKEN = { "test/c.test.js": "syntax error(" };
const IMPORT = 'import { describe, it } from "vitest";';

const AVA = {
  "test/a.test.js": `const test = require("ava");
test("adds", (t) => t.pass());
test("carries", (t) => t.fail());
test.skip("rounds", (t) => t.pass());
test.failing("divides", (t) => t.fail());`,
  "test/b.test.js": 'require("ava")("other", (t) => t.pass());',
  ...BROKEN,
};
const AVA_TESTS = [
  "failed test/a.test.js: carries",
  "failed test/c.test.js",
  "passed test/a.test.js: adds",
  "skipped test/a.test.js: divides",
  "skipped test/a.test.js: rounds",
  OTHER,
];

const PYTEST = {
  "tests/test_a.py": `import pytest
class TestSums:
    def test_adds(self): pass
    def test_carries(self): assert 0
@pytest.mark.skip
def test_rounds(): pass
`,
  "tests/test_b.py": 'import pytest\n@pytest.mark.parametrize("n", [1])\ndef test_other(n): pass\n',
};
const PYTEST_A = [
  "failed tests/test_a.py: TestSums > test_carries",
  "passed tests/test_a.py: TestSums > test_adds",
  "skipped tests/test_a.py: test_rounds",
];
const PYTEST_B = "passed tests/test_b.py: test_other[1]";

const GO = {
  "go.mod": "module sample\n\ngo 1.19\n",
  "a_test.go": `package sample
import "testing"
func TestSums(t *testing.T) {
	t.Run("adds up", func(t *testing.T) {})
	t.Run("carries", func(t *testing.T) { t.Fatal("no") })
}
func TestRounds(t *testing.T) { t.Skip() }
`,
  "broken/b_test.go": 'package broken\nimport "testing"\nfunc TestB(t *testing.T) { missing() }\n',
};
const GO_TESTS = [
  "failed sample: TestSums",
  "failed sample: TestSums > carries",
  "passed sample: TestSums > adds_up",
  "skipped sample: TestRounds",
];

const CARGO = {
  "Cargo.toml": '[package]\nname = "sample"\nversion = "0.1.0"\nedition = "2021"\n',
  "src/lib.rs": `/// \`\`\`
/// sample::add();
/// \`\`\`
pub fn add() {}
#[cfg(test)]
mod tests {
    #[test] fn adds() { println!("adding"); }
    #[test] fn carries() { panic!("no") }
    #[test] #[ignore] fn rounds() {}
}
`,
};

const npm = (script, files) => ["npm test", { "package.json": manifest(script), ...files }];
const make = (recipe, files) => ["make test", { Makefile: `test:\n\t${recipe}\n`, ...files }];
const onlyA = (other) => ({ only: [other.replace(/b(?=\.)/, "a")], others: [other] });

const RUNS = {
  vitest: [
    [
      "behind npm test",
      ...npm("vitest run", { ...suites(IMPORT), ...BROKEN }),
      [...OF_A, OTHER, "failed test/c.test.js"],
    ],
    ["of the selected files", ...npm("vitest run --reporter=dot", suites(IMPORT)), OF_A, onlyA("test/b.test.js")],
  ],
  jest: [
    [
      "behind npm test",
      ...npm("NODE_OPTIONS=--experimental-vm-modules jest", { ...suites(""), ...BROKEN }),
      [...OF_A, OTHER, "failed test/c.test.js"],
    ],
    ["of the selected files", ...npm("jest", suites("")), OF_A, onlyA("test/b.test.js")],
  ],
  mocha: [
    ["behind npm test", ...npm("mocha --reporter dot", suites("")), [...OF_A, OTHER]],
    ["in a child of its launcher", ...npm("mocha --parallel --jobs 2 --no-warnings", suites("")), [...OF_A, OTHER]],
  ],
  ava: [
    ["behind npm test", ...npm("ava", AVA), AVA_TESTS],
    ["from child processes, once beside its TAP", ...npm("ava --no-worker-threads --tap", AVA), AVA_TESTS],
  ],
  pytest: [
    [
      "of two runs behind make test",
      ...make("python3 -m pytest -q tests/test_b.py && PYTHONPATH=. python3 -m pytest tests/test_a.py", PYTEST),
      [...PYTEST_A, PYTEST_B],
    ],
    ["of the selected files", "python3 -m pytest tests", PYTEST, PYTEST_A, onlyA("tests/test_b.py")],
    [
      "when a file does not load",
      "python3 -m pytest",
      { "tests/test_c.py": "import missing" },
      ["failed tests/test_c.py"],
    ],
  ],
  go: [
    ["behind make test", ...make("go list ./... && go test ./...", GO), [...GO_TESTS, "failed sample/broken"]],
    ["as JSON", "go test -json .", GO, GO_TESTS],
  ],
  cargo: [
    [
      "behind make test",
      ...make("cargo test --no-fail-fast -- --nocapture --test-threads=1", CARGO),
      [
        "failed src/lib.rs: tests > carries",
        "passed src/lib.rs: add (doc)",
        "passed src/lib.rs: tests > adds",
        "skipped src/lib.rs: tests > rounds",
      ],
    ],
  ],
};

for (const [runner, runs] of Object.entries(RUNS)) {
  describe.skipIf(!hasRunner(runner))(runner, () => {
    test.for(runs)("gives each test %s", async ([, command, files, tests, selection]) => {
      const run = await recorded(command, files, { runner, selection });
      expect(run.tests, run.output).toEqual(tests.toSorted());
      expect(run.exitCode).not.toBe(0);
      expect(run.output).not.toContain("rounds-results-");
    });
  });
}
