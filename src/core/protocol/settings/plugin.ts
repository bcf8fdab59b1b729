import * as z from "zod/mini";
import { PLUGIN_NAME } from "../plugin-name.ts";
import { readDuration } from "../text/dates.ts";
import { cite } from "../text/plain-text.ts";
import { readSettings } from "./read-settings.ts";

export const PLUGIN_FILE = "plugin.yaml";

export const HOOK_EVENTS = [
  "run-start",
  "before-phase-1",
  "after-phase-1",
  "before-phase-3",
  "after-phase-3",
  "before-phase-5",
  "after-phase-5",
  "timer",
  "run-end",
] as const;

const LONGEST_HOOK_MS = 5 * 60_000;
const SHORTEST_INTERVAL_MS = 1000;
const LONGEST_INTERVAL_MS = 24 * 3_600_000;

const shellLine = z.string().check(z.minLength(1));

const hookSchema = z.strictObject({
  on: z.array(z.enum(HOOK_EVENTS)).check(z.minLength(1)),
  run: shellLine,
  /** Written as `30s`; held in milliseconds. */
  timeout: z._default(z.int().check(z.positive()), 30_000),
  /** The pause between two calls of a `timer` hook. */
  every: z._default(z.string(), "1m"),
});

const commandSchema = z.strictObject({ description: z._default(z.string(), ""), run: shellLine });

/** `plugin.yaml`. */
export const pluginSchema = z.strictObject({
  name: z.string(),
  description: z._default(z.string(), ""),
  version: z.optional(z.string()),
  hooks: z._default(z.array(hookSchema), []),
  commands: z._default(z.record(z.string(), commandSchema), {}),
});

export type PluginManifest = z.infer<typeof pluginSchema>;
export type Hook = z.infer<typeof hookSchema>;
export type HookEvent = (typeof HOOK_EVENTS)[number];

/** Throws a `Failure` that names the line. */
export function readPluginManifest(text: string, place: string): PluginManifest {
  return readSettings(text, pluginSchema, place, {
    finish(plugin, refuse) {
      if (!PLUGIN_NAME.test(plugin.name))
        refuse(["name"], `${cite(plugin.name)} cannot be a plugin's name. Use a short one of a-z, digits and -.`);
      for (const [n, hook] of plugin.hooks.entries()) {
        if (hook.timeout > LONGEST_HOOK_MS)
          refuse(["hooks", n, "timeout"], "a hook holds up the run, so its timeout is 5m at most.");
        if (intervalOf(hook) < SHORTEST_INTERVAL_MS || intervalOf(hook) > LONGEST_INTERVAL_MS)
          refuse(["hooks", n, "every"], `every ${cite(hook.every)} is not a time from 1s to 24h. Write it like 30s.`);
      }
      return plugin;
    },
  });
}

export const intervalOf = ({ every }: Hook): number => readDuration(every) ?? 0;

/** All that a plugin would run, a line for each. */
export const shellLinesOf = ({ hooks, commands }: PluginManifest): string[] => [
  ...hooks.map(({ on, run }) => `hook on ${on.join(", ")}: ${run}`),
  ...Object.entries(commands).map(([name, { run }]) => `command ${name}: ${run}`),
];
