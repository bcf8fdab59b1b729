import { nextGate } from "../board/gates.ts";
import { type State, workOf } from "../board/state.ts";
import type { Turn } from "../board/turn.ts";
import { reviewerOf } from "../protocol/gate.ts";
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

/** Whether the turn's report or verdict has been given. */
export function isDelivered(state: State, { kind, agent, task: id = "", report }: Turn): boolean {
  const task = state.tasks.get(id);
  if (!task) return false;
  if (kind === "review") return workOf(state, id).report?.id !== report || reviewerOf(nextGate(state, task)) !== agent;
  return task.status === "in-review" || task.status === "done";
}

/** Whether reading the briefing again goes on with this turn. */
export function isStillDue(state: State, turn: Turn): boolean {
  if (turn.handedIn || isDelivered(state, turn)) return false;
  const { plans, work } = agendaOf(state);
  const own = work.filter(({ agent }) => agent === turn.agent);
  if (turn.task) return own.some(({ task }) => task === turn.task);
  return state.phase === 2 || own.length === 0 || plans.some(({ agent }) => agent === turn.agent);
}
