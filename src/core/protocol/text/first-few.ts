/** The first `limit` items as lines, and one more line that counts the rest. */
export function firstFew<T, Line>(
  items: T[],
  limit: number,
  show: (item: T) => Line,
  rest = (count: number): string => `and ${count} more`,
): (Line | string)[] {
  const shown = items.slice(0, limit).map((item) => show(item));
  return items.length > limit ? [...shown, rest(items.length - limit)] : shown;
}
