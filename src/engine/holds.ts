import { Failure } from "../core/protocol/failure.ts";
import type { Context } from "../turns/context.ts";
import type { Hold } from "../turns/run-event.ts";

/** The agents that this run has set aside while the others go on. */
export class Holds {
  private readonly holds = new Map<string, Hold>();

  constructor(private readonly context: Context) {}

  get agents(): string[] {
    return [...this.holds.keys()];
  }

  /** The error that the run ends with once the other agents have finished. */
  get failure(): Failure | undefined {
    const details = [...this.holds.values()].flatMap((hold) => (hold.kind === "unusable" ? [hold.detail] : []));
    return details.length > 0 ? new Failure([...new Set(details)].join("\n")) : undefined;
  }

  set(agent: string, hold: Hold | undefined): void {
    if (hold) this.holds.set(agent, hold);
    else this.holds.delete(agent);
    this.context.emit({ kind: "held", holds: Object.fromEntries(this.holds) });
  }
}
