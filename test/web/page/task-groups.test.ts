import { expect, test } from "vitest";
import { directEdges, linkedGroups } from "../../../src/web/page/task-groups.ts";

const card = (id, more = {}) => ({ id, status: "pending", ...more });
const idsOf = (groups) => groups.map(({ cards }) => cards.map(({ id }) => id).join(""));

const CARDS = [
  card("a", { status: "done" }),
  card("b", { status: "done", depends_on: ["a"] }),
  card("c"),
  card("d", { parent: "c" }),
  card("e", { parent: "c", depends_on: ["d"] }),
  card("f", { depends_on: ["archived"] }),
];

test("open work comes first, and a task with no link on the board is in no group", () => {
  expect(idsOf(linkedGroups(CARDS))).toEqual(["cde", "ab"]);
});

test("the task in focus leads its group, and that group the others", () => {
  expect(idsOf(linkedGroups(CARDS, "b"))).toEqual(["ba", "cde"]);
});

test("a subtask's link to its parent is left out where a sibling carries it", () => {
  const edges = directEdges(linkedGroups(CARDS)[0].edges);
  expect(edges.map(({ from, to }) => from + to).sort()).toEqual(["de", "ec"]);
});
