import type { State } from "../board/state.ts";
import { agendaOf } from "./agenda.ts";
import { notTaken } from "./availability.ts";
import type { DueTurn } from "./situation.ts";

/** The turn that an agent takes next by hand: one for the goals in `scope` if there is any, and otherwise any other. */
export function dueByHand(state: State, agent: string, scope: string[]): DueTurn | undefined {
  const { plans, work } = agendaOf(state, scope);
  const own = (state.phase === 2 ? plans : [...work, ...plans]).filter((due) => due.agent === agent);
  return notTaken(state, own)[0] ?? own[0] ?? (scope.length > 0 ? dueByHand(state, agent, []) : undefined);
}

/** The turn that the agent was last stopped in, if it is still due. */
export function cutOffTurn(state: State, agent: string): DueTurn | undefined {
  const own = agendaOf(state).work.filter((due) => due.agent === agent);
  const latest = [...state.cutOff.keys()].findLast((id) => own.some(({ task }) => task === id));
  return own.find(({ task }) => task === latest);
}
