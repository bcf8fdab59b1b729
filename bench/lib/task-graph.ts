import { taskId } from "../../src/core/protocol/task.ts";

export interface Job {
  id: string;
  agent: string;
  seconds: number;
  needs: string[];
}

interface Shape {
  seed: number;
  agents: number;
  tasks: number;
  /** The shortest and the longest. */
  seconds: number[];
}

/** Tasks dealt out in turn. After each agent's first, a task depends on up to two earlier ones. */
export function randomJobs({ seed, agents, tasks, seconds: [least = 0, most = 0] }: Shape): Job[] {
  let state = seed * 7919;
  const random = (): number => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  return Array.from({ length: tasks }, (_, n) => {
    const links = n < agents ? 0 : Math.floor(random() * 3);
    return {
      id: taskId(n + 1),
      agent: `agent-${(n % agents) + 1}`,
      seconds: Math.round((least + random() * (most - least)) * 10) / 10,
      needs: [...new Set(Array.from({ length: links }, () => taskId(1 + Math.floor(random() * n))))],
    };
  });
}

/** One agent for each chain. A chain is its tasks' seconds, and each task waits for the one before it. */
export function chainedJobs(chains: number[][]): Job[] {
  let count = 0;
  return chains.flatMap((chain, n) =>
    chain.map((seconds, link) => {
      const needs = link > 0 ? [taskId(count)] : [];
      return { id: taskId(++count), agent: `agent-${n + 1}`, seconds, needs };
    }),
  );
}

/** The seconds that the jobs take if a free agent starts its first ready one at once, and nothing else takes any time. */
export function greedyMakespan(jobs: Job[]): number {
  const ends = new Map<string, number>();
  const freeAt = new Map<string, number>();
  for (let now = 0; ends.size < jobs.length; now = Math.min(...[...ends.values()].filter((end) => end > now))) {
    for (const { id, agent, seconds, needs } of jobs) {
      const ready = needs.every((need) => (ends.get(need) ?? Number.POSITIVE_INFINITY) <= now);
      if (ends.has(id) || !ready || (freeAt.get(agent) ?? 0) > now) continue;
      ends.set(id, now + seconds);
      freeAt.set(agent, now + seconds);
    }
  }
  return Math.max(...ends.values());
}
