import { expect, test } from "vitest";
import { fromArchived, toArchived } from "../../../src/core/board/archive.ts";
import { evolveCommit } from "../../../src/core/board/evolve.ts";
import { archivedWorkSchema } from "../../../src/core/board/schema/archived-work.ts";
import { commitSchema } from "../../../src/core/board/schema/event.ts";
import { emptyState, workOf } from "../../../src/core/board/state.ts";
import { parseCommit } from "../../../src/store/journal/journal.ts";

/** A line for each object in a schema, with its fields. An object is named by the first path that leads to it. */
function outline(root) {
  const lines = [];
  const names = new Map();
  const describe = (schema, path) => {
    const { def } = schema;
    if (names.has(schema)) return names.get(schema);
    switch (def.type) {
      case "optional":
        return `${describe(def.innerType, path)}?`;
      case "nullable":
        return `${describe(def.innerType, path)}|null`;
      case "array":
        return `[${describe(def.element, path)}]`;
      case "record":
        return `{${describe(def.keyType, path)}: ${describe(def.valueType, path)}}`;
      case "enum":
      case "literal":
        return (def.values ?? Object.values(def.entries)).map((value) => JSON.stringify(value)).join("|");
      case "union":
        for (const option of def.options) describe(option, `${path}(${option.shape.kind.def.values})`);
        break;
      case "object": {
        const fields = Object.entries(def.shape).map(([key, field]) => `${key} ${describe(field, `${path}.${key}`)}`);
        lines.push(`${path.replace(/^commit\.events/, "")}: ${fields.sort().join(", ")}`);
        break;
      }
      default:
        return def.type;
    }
    names.set(schema, `<${path.replace(/^commit\.events(?=.)/, "")}>`);
    return names.get(schema);
  };
  describe(root, "commit");
  return `${lines.sort().join("\n")}\n`;
}

// After adding a kind or an optional field, update the file with `vitest -u`. Any other change needs a new format.
test("the journal's format is the one on record", async () => {
  await expect(outline(commitSchema)).toMatchFileSnapshot("format-2.txt");
});

test("every field of archived work comes back, and is stored under its own name", () => {
  const stored = Object.fromEntries(Object.keys(archivedWorkSchema.shape).map((name) => [name, `the ${name}`]));
  expect(toArchived(fromArchived(stored))).toEqual(stored);
  expect(fromArchived({ doubt: true, failedBefore: [] })).toEqual({ mayHaveChanged: true });
});

const id = "T-001";

function afterTurn(end, more = {}) {
  const state = emptyState();
  state.tasks.set(id, { id, assignee: "alice" });
  const turn = { id: "a", agent: "alice", kind: "execute", task: id, shown: [], offered: [] };
  const events = [
    { kind: "turn-started", turn, pinned: [], woken: false },
    { kind: "turn-ended", id: "a", end: { spend: {}, denied: [], ...end }, result: "finished", ...more },
  ];
  evolveCommit(state, parseCommit(JSON.stringify({ v: 2, seq: 1, at: 1, events })));
  return state;
}

test.each(["doubt", "mayHaveChanged"])("a turn's end keeps its %s", (name) => {
  expect(workOf(afterTurn({ changed: false, [name]: true }), id).mayHaveChanged).toBe(true);
});

test.each([
  [{ changed: false }, {}, true],
  [{ changed: true }, {}, false],
  [{ changed: false }, { idle: false }, false],
  [{ changed: true }, { idle: true }, true],
])("a task sleeps if the line says so, or else if its turn changed nothing: %j %j", (end, more, sleeps) => {
  expect(afterTurn(end, more).asleep.has(id)).toBe(sleeps);
});
