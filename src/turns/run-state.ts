import type { HookEvent } from "../core/protocol/settings/plugin.ts";
import { Primer } from "./primer.ts";

/** Caches for one run or one command. Nothing here outlives the process. */
export class RunState {
  /** The goal branches that have been made ready. */
  readonly readyGoals = new Set<string>();
  /** Each plugin's hooks, while a run has them on. `call` is false if none was due. */
  pluginHooks: { call(event: HookEvent): Promise<boolean> }[] = [];
  private readonly primers = new Map<string, Primer>();

  primerOf(agent: string): Primer {
    const primer = this.primers.get(agent) ?? new Primer();
    this.primers.set(agent, primer);
    return primer;
  }
}
