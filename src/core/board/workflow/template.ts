import { PLACEHOLDER } from "../../protocol/settings/workflow.ts";

export type Values = Record<string, unknown>;

/** The value at a path such as `item.files`. */
export const valueAt = (values: unknown, path: string): unknown =>
  path
    .split(".")
    .reduce(
      (value, key) =>
        value && typeof value === "object" && Object.hasOwn(value, key) ? (value as Values)[key] : undefined,
      values,
    );

/** Substitutes in one pass, so that a placeholder inside a value is not expanded. */
export const fill = (text: string, values: Values): string =>
  text.replace(PLACEHOLDER, (_all, path: string) => asText(valueAt(values, path)));

/** An entry that is nothing but a placeholder may stand for a list of paths. */
export const fillPaths = (paths: string[], values: Values): string[] =>
  paths.flatMap((path) => {
    const value = valueAt(values, /^\{\{\s*([^{}]*?)\s*\}\}$/.exec(path)?.[1] ?? "");
    return Array.isArray(value) ? value.map(asText) : [fill(path, values)];
  });

export function asText(value: unknown): string {
  if (value === undefined || value === null) return "";
  if (Array.isArray(value)) return value.map(asText).join(", ");
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}
