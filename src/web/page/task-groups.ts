import type { Card } from "../../api/dashboard/cards.ts";
import { isFinished } from "../../core/protocol/task.ts";

/** `to` waits for `from`. */
export interface Edge {
  from: string;
  to: string;
  kind: "dependency" | "subtask";
}

export interface Group {
  /** The task from which the group was traversed. */
  centre: Card;
  /** In breadth-first order from `centre`. */
  cards: Card[];
  edges: Edge[];
}

/** The sets of tasks that are linked to one another: the one with `focus`, then those with open work, then the rest. */
export function linkedGroups(cards: Card[], focus?: string): Group[] {
  const byId = new Map(cards.map((card) => [card.id, card]));
  const touching = new Map(cards.map(({ id }) => [id, [] as Edge[]]));
  for (const edge of cards.flatMap(edgesOf))
    if (byId.has(edge.from) && byId.has(edge.to)) for (const id of [edge.from, edge.to]) touching.get(id)?.push(edge);

  const rank = ({ id, status }: Card): number => (id === focus ? 0 : isFinished(status) ? 2 : 1);
  const placed = new Set<string>();
  return cards
    .toSorted((a, b) => rank(a) - rank(b))
    .flatMap((centre) => {
      if (placed.has(centre.id)) return [];
      const ids = new Set([centre.id]);
      const edges = new Set<Edge>();
      for (const id of ids) {
        placed.add(id);
        for (const edge of touching.get(id) ?? []) {
          edges.add(edge);
          ids.add(edge.from).add(edge.to);
        }
      }
      return ids.size > 1 ? [{ centre, cards: [...ids].flatMap((id) => byId.get(id) ?? []), edges: [...edges] }] : [];
    });
}

const edgesOf = ({ id, depends_on = [], parent }: Card): Edge[] => [
  ...depends_on.map((from): Edge => ({ from, to: id, kind: "dependency" })),
  ...(parent ? [{ from: id, to: parent, kind: "subtask" } as const] : []),
];

/** Drops a subtask's edge to its parent if a sibling depends on it, as the sibling's edge implies it. */
export function directEdges(edges: Edge[]): Edge[] {
  const parents = new Map(edges.flatMap(({ from, to, kind }) => (kind === "subtask" ? [[from, to]] : [])));
  const followed = new Set(
    edges.flatMap(({ from, to, kind }) =>
      kind === "dependency" && parents.get(from) === parents.get(to) ? [from] : [],
    ),
  );
  return edges.filter(({ from, kind }) => kind === "dependency" || !followed.has(from));
}
