import type { Event } from "../board/event.ts";
import type { Phase, State } from "../board/state.ts";
import type { Context } from "./context.ts";
import { callHooks } from "./hooks/hooks.ts";

/** Phase 1, 3 or 5: folds what has arrived, and begins the next phase in the same commit. */
export async function botPhase(context: Context): Promise<void> {
  const phase = context.state.phase as 1 | 3 | 5;
  if (await callHooks(context, `before-phase-${phase}`)) await context.look();
  context.fold(nextPhase(context.state));
  if (await callHooks(context, `after-phase-${phase}`)) await context.look();
}

export const nextPhase = ({ round, phase }: State): Event =>
  phase === 5
    ? { kind: "phase-began", round: round + 1, phase: 1 }
    : { kind: "phase-began", round, phase: (phase + 1) as Phase };
