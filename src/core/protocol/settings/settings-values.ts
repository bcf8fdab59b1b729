import type * as z from "zod/mini";
import { dataOf } from "../loose/data.ts";
import { entriesOf } from "../loose/entries.ts";
import { isNull, token } from "../loose/given.ts";
import { asMap, itemsOf } from "../loose/items.ts";
import { Misread } from "../loose/misread.ts";
import type { Written } from "../loose/written.ts";
import { readDuration } from "../text/dates.ts";
import { cite } from "../text/plain-text.ts";
import { nearMiss, wayOut } from "../text/suggest.ts";
import { vocabulary } from "../text/words.ts";
import { readYamlValue } from "./read-yaml.ts";
import { type Path, pathKey, pathName } from "./settings-path.ts";
import { readNumber, settingText, singleItems } from "./settings-scalars.ts";

export interface Walk {
  /** The line of each value, by `pathKey`. */
  lines: Map<string, number>;
  /** Ignore top-level keys that are not a likely typo of a known one. */
  ignoreUnknown: boolean;
}

const readBoolean = vocabulary(["true", "false"], { true: "yes on y 1", false: "no off n 0" });

/** Coerces the raw text to the type that the schema expects. The schema validates the result afterwards. */
export function settingValue(value: Written, schema: z.core.$ZodType, path: Path, walk: Walk): unknown {
  const def = (schema as z.core.$ZodTypes)._zod.def;
  const refuse = (fault: string): never => {
    throw new Misread(`${pathName(path)} ${cite(token(value))} ${fault}`, value.line);
  };
  if ("innerType" in def) return settingValue(value, def.innerType, path, walk);
  switch (def.type) {
    case "pipe":
      return settingValue(value, def.in, path, walk);
    case "lazy":
      return settingValue(value, def.getter(), path, walk);
    case "object":
      return fields(value, def, path, walk);
    case "record":
      return named(value, def.valueType, path, walk);
    case "array":
      return list(value, def.element, path, walk);
    case "union":
      return firstFit(value, def.options, path, walk);
    case "string":
      return settingText(value, path);
    case "enum": {
      const choices = Object.values(def.entries).map(String);
      return vocabulary(choices)(token(value)) ?? refuse(`is not known.${wayOut(token(value), choices)}`);
    }
    case "boolean":
      return (readBoolean(token(value)) ?? refuse("is neither true nor false.")) === "true";
    case "number":
      if (String(path.at(-1)).endsWith("timeout")) {
        return readDuration(token(value)) ?? refuse("is not a length of time. Give its unit, as in 90s, 30m or 2h.");
      }
      return readNumber(token(value)) ?? refuse("is not a plain number. Write it like 25, 2.5 or 20000.");
    default:
      return dataOf(value);
  }
}

function fields(value: Written, def: z.core.$ZodObjectDef, path: Path, walk: Walk): unknown {
  const keys = Object.keys(def.shape);
  const known = vocabulary(keys);
  const others = def.catchall?._zod.def.type === "never" ? undefined : def.catchall;
  const found = new Map<string, unknown>();
  for (const entry of entriesOf(typeof path.at(-1) === "number" ? asMap(value) : value, known)) {
    const key = known(entry.key) ?? entry.key;
    const schema = keys.includes(key) ? def.shape[key] : others;
    if (schema) store(found, entry.value, entry.line, schema, [...path, key], walk);
    else if (!walk.ignoreUnknown || path.length > 0 || nearMiss(key, keys)) {
      const home = keys.find((parent) => hasField(def.shape[parent], key));
      const fault = home ? ` here. It belongs under "${home}".` : `.${wayOut(key, keys)}`;
      throw new Misread(`${cite(pathName([...path, key]))} is not a setting${fault}`, entry.line);
    }
  }
  return Object.fromEntries(found);
}

function hasField(schema: z.core.$ZodType | undefined, key: string): boolean {
  const def = (schema as z.core.$ZodTypes)._zod.def;
  return "innerType" in def ? hasField(def.innerType, key) : "shape" in def && Object.hasOwn(def.shape, key);
}

function named(value: Written, schema: z.core.$ZodType, path: Path, walk: Walk): unknown {
  if (["unknown", "any"].includes(schema._zod.def.type)) return dataOf(value);
  const found = new Map<string, unknown>();
  for (const entry of entriesOf(typeof path.at(-1) === "number" ? asMap(value) : value)) {
    const at = [...path, entry.key];
    if (entry.value.isBlank && schema._zod.def.type === "string") {
      throw new Misread(`${pathName(at)} has no value. Give it one, or remove the line.`, entry.line);
    }
    store(found, entry.value, entry.line, schema, at, walk);
    if (!found.has(entry.key) && schema._zod.def.type === "object") found.set(entry.key, {});
  }
  return Object.fromEntries(found);
}

function store(
  found: Map<string, unknown>,
  given: Written,
  line: number,
  schema: z.core.$ZodType,
  path: Path,
  walk: Walk,
): void {
  const value = readYamlValue(given, String(path.at(-1)));
  const first = walk.lines.get(pathKey(path));
  if (found.has(String(path.at(-1))))
    throw new Misread(`${pathName(path)} is already set on line ${first}. Keep one.`, line);
  walk.lines.set(pathKey(path), line);
  if (!value.isBlank && !isNull(value)) found.set(String(path.at(-1)), settingValue(value, schema, path, walk));
}

function list(value: Written, element: z.core.$ZodType, path: Path, walk: Walk): unknown[] {
  const { type } = element._zod.def;
  const isOneMap = type === "object" || (type === "union" && looksLikeMap(value));
  const items = itemsOf(value)?.filter((item) => !item.isBlank) ?? (isOneMap ? [value] : singleItems(value, path));
  return items.map((item, index) => {
    walk.lines.set(pathKey([...path, index]), item.line);
    return settingValue(readYamlValue(item, "item"), element, [...path, index], walk);
  });
}

const looksLikeMap = (value: Written): boolean => /^\s*(\{|\w+:\s)/.test(token(value));

/** Returns the first option of a union that fits. Text fits anything, so it is tried last. */
function firstFit(value: Written, options: readonly z.core.$ZodType[], path: Path, walk: Walk): unknown {
  const isText = (option: z.core.$ZodType): number => Number(option._zod.def.type === "string");
  let refusal: unknown;
  for (const option of options.toSorted((a, b) => isText(a) - isText(b))) {
    if (option._zod.def.type === "array" && options.some(isText) && !itemsOf(value)) continue;
    // A single word cannot be a map, so skip this option: another gives a better error.
    if (option._zod.def.type === "object" && /^[\w-]+$/.test(token(value))) continue;
    // The shorthand form (a name for a map) must not hide the error in a real map.
    if (option._zod.def.type === "pipe" && refusal && looksLikeMap(value)) continue;
    try {
      const read = settingValue(value, option, path, walk);
      if ((option as z.ZodMiniType).safeParse(read).success) return read;
    } catch (error) {
      refusal ??= error;
    }
  }
  throw refusal ?? new Misread(`${pathName(path)} has none of the forms that it can take.`, value.line);
}
