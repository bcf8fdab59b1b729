import type { Event } from "../../core/board/event.ts";
import { type State, workOf } from "../../core/board/state.ts";

/** Whether a run on `scope` resumes the interrupted run. A goal that nobody has worked on starts a new run. */
export const resumes = (state: State, scope: string[]): boolean =>
  !!state.run && (scope.length === 0 || scope.some((id) => state.run?.scope.includes(id) || workOf(state, id).spend));

/** Clears the state that a new run does not inherit. A usage limit lasts until its reset, but an outage may be over. */
export function leaveBehind(state: State, scope: string[], retryNow: boolean): Event[] {
  const lifted = [...state.pauses].filter(
    ([, { reason, strikes }]) => strikes > 0 && (retryNow || reason.kind !== "usage-limit"),
  );
  return [
    ...(state.run && !resumes(state, scope)
      ? [{ kind: "run-ended", reason: "another goal was started" } as const]
      : []),
    ...(retryNow ? [...state.subscriptions.keys()] : []).map(
      (account): Event => ({ kind: "subscription-forgotten", account }),
    ),
    ...lifted.map(
      ([provider, { reason }]): Event => ({
        kind: "provider-paused",
        provider,
        pause: { until: 0, reason, strikes: 0 },
      }),
    ),
  ];
}
