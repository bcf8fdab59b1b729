import type { HookEvent } from "../core/protocol/settings/plugin.ts";
import type { AgentActivity } from "./folders/agent-activity.ts";
import type { Primer } from "./primer.ts";

/** Caches for one run or one command. Nothing here outlives the process. */
export class RunState {
  /** The goal branches that have been made ready. */
  readonly readyGoals = new Set<string>();
  /** Each plugin's hooks, while a run has them on. `call` is false if none was due. */
  pluginHooks: { call(event: HookEvent): Promise<boolean> }[] = [];
  /** By the id of a live turn in place. After a crash there is none, and so less is known. */
  readonly activities = new Map<string, AgentActivity>();
  /** By agent. */
  readonly primers = new Map<string, Primer>();
}
