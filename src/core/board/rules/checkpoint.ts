import type { Event, EventOf } from "../event.ts";
import { isOpen, type State, workOf } from "../state.ts";
import { agentPath, type Team, taskOfTemp } from "../team.ts";
import type { Turn } from "../turn.ts";

/** Saves an agent's checkpoint, with the tasks that it is about. A handoff from the same turn gets a copy. */
export function noteCheckpoint(state: State, agent: string, given: string, turn?: Pick<Turn, "id" | "task">): Event[] {
  const text = given.trim();
  const tasks = [...new Set([turn?.task ?? [], text.match(/\bT-\d{3,}\b/g) ?? []].flat())];
  const handedOver = [...state.work].filter(
    ([id, { handoff }]) =>
      handoff?.from === agent && handoff.turn === turn?.id && (!!turn || !handoff.checkpoint) && isOpen(state, id),
  );
  return [
    keepCheckpoint(state.team, agent, text),
    { kind: "checkpoint-noted", agent, checkpoint: { text, tasks, turn: turn?.id } },
    ...handedOver.flatMap(([id]): Event[] => {
      const { handoff } = workOf(state, id);
      return handoff ? [{ kind: "task-handed-over", id, ...handoff, checkpoint: text }] : [];
    }),
  ];
}

/** The checkpoint that an agent has left so far about a task that it hands over. */
export function checkpointOn({ checkpoints }: State, agent: string, task: string, turn?: string): string | undefined {
  const kept = checkpoints.get(agent);
  return kept && (kept.tasks.includes(task) || (turn && kept.turn === turn)) ? kept.text : undefined;
}

/** Whether every task that this checkpoint is about is finished. One that a person has edited is about none. */
export function isSpent(state: State, agent: string, text: string): boolean {
  const kept = state.checkpoints.get(agent);
  return kept?.text === text && kept.tasks.length > 0 && !kept.tasks.some((id) => isOpen(state, id));
}

export function keepCheckpoint(team: Team, agent: string, text: string): EventOf<"checkpoint-kept" | "file-written"> {
  const task = taskOfTemp(team, agent);
  if (task) return { kind: "checkpoint-kept", id: task, text: text.trim() };
  return { kind: "file-written", path: `${agentPath(team, agent)}/checkpoint.md`, text: `${text.trim()}\n` };
}
