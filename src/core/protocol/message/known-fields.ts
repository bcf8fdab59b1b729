import { MAX_FIELDS } from "../limits.ts";
import { Misread } from "../loose/misread.ts";
import { Written } from "../loose/written.ts";
import type { Vocabulary } from "../text/words.ts";

export type Pair = readonly [key: string, value: unknown];

/** The fields that were given a value, by their proper keys. */
export function knownFields(
  pairs: readonly Pair[],
  known: Vocabulary<string>,
  onUnknown: (key: string) => void,
): Map<string, unknown> {
  if (pairs.length > MAX_FIELDS) throw new Misread(`it has more than ${MAX_FIELDS} fields. Put such data in the body.`);
  const fields = new Map<string, unknown>();
  for (const [name, value] of pairs) {
    if (value === undefined) continue;
    const key = known(name);
    if (key === undefined) onUnknown(name);
    else if (value instanceof Written && value.isBlank) continue;
    else if (!fields.has(key)) fields.set(key, value);
    else if (spelling(fields.get(key)) !== spelling(value)) throw new Misread(`${key} is given twice. Keep one.`);
  }
  return fields;
}

const spelling = (value: unknown): unknown => (value instanceof Written ? value.raw : value);
