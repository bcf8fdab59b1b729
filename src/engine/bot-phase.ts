import type { Event } from "../core/board/event.ts";
import type { Phase, State } from "../core/board/state.ts";
import type { Context } from "../turns/context.ts";
import { callHooks } from "./hooks/hooks.ts";

/** Phase 1, 3 or 5: folds what has arrived, and begins the next phase in the same commit. */
export async function botPhase(context: Context): Promise<void> {
  const phase = context.state.phase as 1 | 3 | 5;
  if (await callHooks(context, `before-phase-${phase}`)) await context.store.refresh();
  context.store.fold(nextPhase(context.state));
  if (await callHooks(context, `after-phase-${phase}`)) await context.store.refresh();
}

export const nextPhase = ({ round, phase }: State): Event =>
  phase === 5
    ? { kind: "phase-began", round: round + 1, phase: 1 }
    : { kind: "phase-began", round, phase: (phase + 1) as Phase };
