import type { Context } from "../turns/context.ts";
import { startTurn } from "../turns/headless.ts";
import { runGates } from "./gates/gate.ts";
import { takeBaseline } from "./proof/before-work.ts";
import type { PreflightOptions } from "./start/preflight.ts";
import { Preflight } from "./start/preflight.ts";
import type { Waiter } from "./waiter.ts";
import { FileWaiter } from "./waiter.ts";

/** The engine's access to processes, git and the clock. The simulation tests substitute their own. */
export interface EnginePorts {
  waiter: Waiter;
  preflight: Pick<Preflight, "agents" | "clears" | "checkUpFront" | "noteIdle" | "close">;
  startTurn: typeof startTurn;
  runGates: typeof runGates;
}

export function livePorts(context: Context, options: PreflightOptions): EnginePorts {
  const waiter = new FileWaiter(context);
  context.ports.beforeWork = (turn, folder, signal) => takeBaseline(context, turn, folder, signal);
  return { waiter, preflight: new Preflight(context, options, waiter.notify), startTurn, runGates };
}
