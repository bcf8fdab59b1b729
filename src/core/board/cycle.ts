import type { Task } from "../protocol/task.ts";
import { groupBy } from "./group-by.ts";
import type { State } from "./state.ts";

export type Links = Pick<Task, "id" | "depends_on" | "parent">;

/**
 * Returns a function that finds a dependency cycle through a task, on the board with `changed` applied. A task waits
 * for its dependencies and for its subtasks, so both kinds of link count.
 */
export function cycleFinder(state: State, changed: Links[]): (start: string) => string[] | undefined {
  const all = new Map<string, Links>(state.tasks);
  for (const links of changed) all.set(links.id, links);
  const children = groupBy(all.values(), ({ parent }) => (parent ? [parent] : []));
  const awaited = (id: string): string[] => [
    ...(all.get(id)?.depends_on ?? []),
    ...(children.get(id) ?? []).map((child) => child.id),
  ];
  // A search from each task of a long chain would take quadratic time.
  const cleared = changed.length > 1 ? sortable([...all.keys()], awaited) : undefined;

  return (start) => {
    if (cleared?.has(start)) return undefined;
    const reachedFrom = new Map<string, string>();
    const frontier = [start];
    for (const id of frontier) {
      for (const next of awaited(id)) {
        if (next === start) return [...pathTo(id, reachedFrom), start];
        if (reachedFrom.has(next)) continue;
        reachedFrom.set(next, id);
        frontier.push(next);
      }
    }
    return undefined;
  };
}

/** The tasks that a topological sort reaches, which are in no cycle. */
function sortable(ids: string[], awaited: (id: string) => string[]): Set<string> {
  const known = new Set(ids);
  const waitsFor = new Map(ids.map((id) => [id, new Set(awaited(id).filter((other) => known.has(other)))]));
  const waiters = groupBy(ids, awaited);
  const sorted = new Set(ids.filter((id) => waitsFor.get(id)?.size === 0));
  for (const id of sorted) {
    for (const waiter of waiters.get(id) ?? []) {
      const rest = waitsFor.get(waiter);
      if (rest?.delete(id) && rest.size === 0) sorted.add(waiter);
    }
  }
  return sorted;
}

export const describeCycle = (cycle: string[]): string => `it would wait for itself: ${cycle.join(" → ")}`;

function pathTo(end: string, reachedFrom: Map<string, string>): string[] {
  const path: string[] = [];
  for (let id: string | undefined = end; id; id = reachedFrom.get(id)) path.push(id);
  return path.reverse();
}
