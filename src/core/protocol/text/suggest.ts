import { distance } from "fastest-levenshtein";

/** ` Did you mean "x"?`, to follow a sentence, or "" when no candidate is close. */
export function didYouMean(word: string, candidates: Iterable<string>): string {
  const match = nearMiss(word, candidates);
  return match === undefined ? "" : ` Did you mean "${match}"?`;
}

/** A suggestion if there is one, and otherwise all the choices. */
export const wayOut = (word: string, choices: readonly string[]): string =>
  didYouMean(word, choices) || ` Use one of: ${choices.join(", ")}.`;

/** The candidate that `word` is most likely a typo of. */
export function nearMiss(word: string, candidates: Iterable<string>): string | undefined {
  const typed = word.toLowerCase();
  let best: string | undefined;
  let fewest = typed.length < 6 ? 2 : 3;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - typed.length) >= fewest) continue;
    const count = slips(typed, candidate.toLowerCase());
    if (count < fewest) [best, fewest] = [candidate, count];
  }
  return best;
}

/** Edit distance, in which swapping two letters counts as one edit. */
function slips(a: string, b: string): number {
  const edits = distance(a, b);
  return edits === 2 && [...a].sort().join("") === [...b].sort().join("") ? 1 : edits;
}
