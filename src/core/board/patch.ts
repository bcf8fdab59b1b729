import { type State, workOf } from "./state.ts";
import type { Work } from "./work.ts";

/** New values by key. JSON has no `undefined`, so `null` takes a key away. */
export type Patch<T> = { [K in keyof T]?: T[K] | null };

export function patched<T extends object>(value: T, set: Patch<T>): T {
  const result = { ...value } as Record<string, unknown>;
  for (const [key, next] of Object.entries(set)) {
    if (next === null) delete result[key];
    else if (next !== undefined) result[key] = next;
  }
  return result as T;
}

export function patchWork(state: State, id: string, set: Patch<Work>): void {
  if (state.tasks.has(id)) state.work.set(id, patched(workOf(state, id), set));
}

export const including = (list: string[] | undefined, ...items: string[]): string[] => [
  ...new Set([...(list ?? []), ...items]),
];
