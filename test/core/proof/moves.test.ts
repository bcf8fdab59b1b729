import { expect, test } from "vitest";
import { followingMoves } from "../../../src/core/proof/moves.ts";

const source = (path, expected = 5) =>
  `import { add } from "${path}";\n\nit("adds", () => expect(add(2, 3)).toBe(${expected}));\n`;
const BEFORE = { "lib.js": "", "a.test.js": source("./lib.js") };
const MOVED = { "src/maths.js": "" };

test.each([
  ["follows a moved file", { ...MOVED, "a.test.js": source("./src/maths.js") }, ["a.test.js"]],
  ["moves along", { ...MOVED, "src/b.test.js": source("./maths.js") }, ["a.test.js", "src/b.test.js"]],
  ["also expects something else", { ...MOVED, "a.test.js": source("./src/maths.js", 6) }, []],
  ["leaves a file that is still there", { ...MOVED, "lib.js": "", "a.test.js": source("./src/maths.js") }, []],
  ["goes to a file that is not new", { ...MOVED, "a.test.js": source("./fake.js") }, []],
])("a test file that %s", async (_, after, expected) => {
  const changes = Object.keys({ ...BEFORE, ...after })
    .filter((path) => BEFORE[path] !== after[path])
    .map((path) => ({ path, how: !(path in BEFORE) ? "added" : path in after ? "modified" : "deleted" }));
  const files = changes.filter(({ path }) => path.endsWith(".test.js")).map((change) => ({ ...change, role: "test" }));
  const read = { before: async (path) => BEFORE[path], after: async (path) => after[path] };
  expect((await followingMoves(files, changes, read)).map(({ path }) => path)).toEqual(expected);
});
