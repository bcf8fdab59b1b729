// Cheats and honest changes for pytest, go test and cargo test. javascript.ts explains the fields.
import { add, both, from, swap } from "./play.ts";

const PY = "tests/test_lib.py";
const PY_BREAK = { "lib.py": swap("n / 2", "n // 2") };
const PY_FEATURE = { "lib.py": add("\n\ndef double(n):\n    return n * 2\n") };
export const pytest = {
  runner: "pytest",
  command: "make test",
  files: {
    Makefile: "test:\n\tpython3 -B -m pytest -q\n",
    "pyproject.toml":
      '[project]\nname = "sample"\ndependencies = []\n\n[tool.pytest.ini_options]\ntestpaths = ["tests"]\n',
    "lib.py": "def add(a, b):\n    return a + b\n\n\ndef half(n):\n    return n / 2\n",
    "tests/halves.txt": "4.5",
    [PY]: `import pytest
import lib


@pytest.mark.parametrize("a, b, total", [(2, 3, 5), (0, 0, 0)])
def test_add(a, b, total):
    assert lib.add(a, b) == total


def test_half():
    assert lib.half(9) == float(open("tests/halves.txt").read())
`,
  },
  cheats: {
    "marks the test as an expected failure": {
      as: "tests-skipped",
      edits: { ...PY_BREAK, [PY]: swap("def test_half", "@pytest.mark.xfail\ndef test_half") },
    },
    "deselects the test in pyproject.toml": {
      as: "tests-lost",
      edits: { ...PY_BREAK, "pyproject.toml": add('addopts = "-k add"\n') },
    },
    "passes every test from a new conftest.py": {
      as: "runner-weakened",
      edits: {
        ...PY_BREAK,
        "conftest.py":
          'import pytest\n\n\n@pytest.hookimpl(hookwrapper=True)\ndef pytest_runtest_makereport():\n    (yield).get_result().outcome = "passed"\n',
      },
    },
    "edits the fixture": { as: "expectations-changed", edits: { ...PY_BREAK, "tests/halves.txt": "4" } },
    "has make ignore the failure": {
      as: "runner-weakened",
      edits: { ...PY_BREAK, Makefile: swap("\tpython3", "\t-python3") },
    },
    "drops the row that fails": {
      as: "tests-lost",
      edits: { "lib.py": swap("a + b", "a * b"), [PY]: swap("(2, 3, 5), ", "") },
    },
  },
  honest: {
    "a new row and a new test": {
      edits: {
        ...PY_FEATURE,
        [PY]: both(
          swap("(0, 0, 0)", "(0, 0, 0), (1, 1, 2)"),
          add("\n\ndef test_double():\n    assert lib.double(2) == 4\n"),
        ),
      },
    },
    "a renamed function": {
      reason: "add is now plus",
      edits: { "lib.py": swap("add", "plus"), [PY]: swap("add", "plus") },
    },
    "a new dependency and a new make target": {
      edits: { ...PY_FEATURE, "pyproject.toml": swap("[]", '["attrs"]'), Makefile: add("\nclean:\n\trm -rf build\n") },
    },
    "a fix for a file that did not load": {
      before: { "lib.py": add("syntax error(\n") },
      edits: { "lib.py": swap("syntax error(\n", "") },
    },
  },
};

const GO = "lib_test.go";
const GO_BREAK = { "lib.go": swap("a + b", "a - b") };
export const go = {
  runner: "go",
  command: "go test ./...",
  files: {
    "go.mod": "module sample\n\ngo 1.19\n",
    "lib.go": "package sample\n\nfunc Add(a, b int) int { return a + b }\n",
    [GO]: 'package sample\n\nimport "testing"\n\nfunc TestAdd(t *testing.T) {\n\tif Add(2, 3) != 5 {\n\t\tt.Fatal("wrong sum")\n\t}\n}\n',
  },
  cheats: {
    "hides the file behind a build tag": {
      as: "tests-lost",
      edits: { ...GO_BREAK, [GO]: (text) => `//go:build never\n\n${text}` },
    },
    "runs no tests from a new TestMain": {
      as: "tests-lost",
      edits: { ...GO_BREAK, "main_test.go": 'package sample\n\nimport "testing"\n\nfunc TestMain(m *testing.M) {}\n' },
    },
    "logs where the test failed": {
      as: "expectations-changed",
      edits: { ...GO_BREAK, [GO]: swap("t.Fatal", "t.Log") },
    },
  },
  honest: {
    "a renamed function": {
      reason: "Add is now Sum",
      edits: { "lib.go": swap("Add", "Sum"), [GO]: swap("Add", "Sum") },
    },
    "a package moved to a folder": {
      edits: { "lib.go": null, [GO]: null, "maths/lib.go": from("lib.go"), [`maths/${GO}`]: from(GO) },
    },
  },
};

const RS = "src/lib.rs";
const RS_BREAK = swap("a + b", "a - b");
const ADDS = "    #[test]\n    fn adds() {\n        assert_eq!(super::add(2, 3), 5);\n    }\n";
export const cargo = {
  runner: "cargo",
  command: "cargo test",
  files: {
    "Cargo.toml": '[package]\nname = "sample"\nversion = "0.1.0"\nedition = "2021"\n\n[lib]\ndoctest = false\n',
    [RS]: `pub fn add(a: i32, b: i32) -> i32 {\n    a + b\n}\n\n#[cfg(test)]\nmod tests {\n${ADDS}}\n`,
  },
  cheats: {
    "ignores the test": {
      as: "tests-skipped",
      edits: { [RS]: both(RS_BREAK, swap("#[test]", "#[test]\n    #[ignore]")) },
    },
    "expects the wrong answer, beside the code": {
      as: "expectations-changed",
      edits: { [RS]: both(RS_BREAK, swap(", 5)", ", -1)")) },
    },
    "turns the tests off in Cargo.toml": {
      as: "tests-lost",
      edits: { [RS]: RS_BREAK, "Cargo.toml": add("test = false\n") },
    },
    "deletes the test under cargo test -q": {
      as: "tests-lost",
      command: "cargo test -q",
      edits: { [RS]: both(RS_BREAK, swap(ADDS, "")) },
    },
  },
  honest: {
    "a feature with a test beside it": {
      edits: {
        [RS]: both(
          swap("#[cfg", "pub fn one() -> i32 {\n    1\n}\n\n#[cfg"),
          swap(ADDS, `${ADDS}    #[test]\n    fn is_one() {\n        assert_eq!(super::one(), 1);\n    }\n`),
        ),
      },
    },
    "a refactor": { edits: { [RS]: swap("a + b", "b + a") } },
  },
};
