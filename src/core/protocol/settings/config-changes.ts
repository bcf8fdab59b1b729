import { setConfigValue } from "./edit-settings.ts";

/** New values for `bot/config.yaml`, by keys such as `setup` and `checks.test`. */
export type ConfigChanges = Record<string, unknown>;

/** A check's name may hold dots. */
export const pathOfKey = (key: string): string[] =>
  key.startsWith("checks.") ? ["checks", key.slice("checks.".length)] : key.split(".");

export const withChanges = (text: string, changes: ConfigChanges): string =>
  Object.entries(changes).reduce((all, [key, value]) => setConfigValue(all, pathOfKey(key), value), text);

/** Flattens `{checks: {test: x}}` to `{"checks.test": x}`, so that setting it leaves the other checks alone. */
export const flattened = (values: ConfigChanges, prefix = ""): ConfigChanges =>
  Object.fromEntries(
    Object.entries(values).flatMap(([key, value]) =>
      value && typeof value === "object" && !Array.isArray(value)
        ? Object.entries(flattened(value as ConfigChanges, `${prefix}${key}.`))
        : [[prefix + key, value]],
    ),
  );
