import { isMessageName } from "./rooms.ts";

/** The messages among `names` that are not in `seen`, which is a room's entry in `State.seen`. */
export function unseenAmong(names: string[], seen: string): string[] {
  if (names.length <= 20) return names.filter((name) => isMessageName(name) && !isAmong(seen, name));
  // Both are nearly in order already, so this takes far less time than making a set.
  const folded = seen.split("/").sort();
  let next = 0;
  return names.toSorted().filter((name) => {
    while ((folded[next] ?? name) < name) next++;
    return folded[next] !== name && isMessageName(name);
  });
}

export const isAmong = (seen: string, name: string): boolean =>
  seen.startsWith(`${name}/`) || seen.includes(`/${name}/`);
