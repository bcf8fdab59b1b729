/** A key or fixed word without its case and separators: `Task-Create` and `task_create` are one word. */
export const squash = (word: string): string =>
  word
    .normalize()
    .toLowerCase()
    .replace(/[\s_\p{Pd}\p{Cf}]+/gu, "");

export type Vocabulary<T> = (word: string) => T | undefined;

/** Looks up one of `words` in any spelling, or by a synonym. Synonyms are separated by spaces. */
export function vocabulary<T extends string>(
  words: readonly T[],
  synonyms: Partial<Record<NoInfer<T>, string>> = {},
): Vocabulary<T> {
  const meanings = new Map<string, T>();
  for (const word of words) {
    for (const spelling of [word, squash(word), ...(synonyms[word]?.split(" ") ?? [])]) meanings.set(spelling, word);
  }
  return (word) => meanings.get(word) ?? meanings.get(squash(word));
}
