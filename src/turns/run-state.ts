import type { HookEvent } from "../core/protocol/settings/plugin.ts";

/** What one run, or one command, has found out and need not find out again. Nothing here outlives the process. */
export class RunState {
  /** The goal branches that have been made ready. */
  readonly readyGoals = new Set<string>();
  /** Each plugin's hooks, while a run has them on. `call` is false if none was due. */
  pluginHooks: { call(event: HookEvent): Promise<boolean> }[] = [];
}
