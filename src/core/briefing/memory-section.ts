import { isUsers, MEMORY_INDEX, ownNotes } from "../board/memory-index.ts";
import type { Memory } from "../board/state.ts";
import type { Material } from "./material.ts";
import { clipped, section } from "./quote.ts";

const ROOM_FOR = { user: 6000, agents: 1500 };

/** The user's entries have their own size budget, so agents' entries cannot crowd them out. */
export function memorySection({ state, memory, workspace }: Pick<Material, "state" | "memory" | "workspace">): string {
  const newestFirst = [...state.memory.values()].reverse();
  const line = ({ id, topic, from, subject, more }: Memory): string =>
    `${id} (${topic}, ${from}): ${subject}${more ? " [has details]" : ""}`;
  const users = [...newestFirst.filter(isUsers).map(line), ownNotes(memory)].filter(Boolean).join("\n");
  const agents = newestFirst.filter((entry) => !isUsers(entry)).map(line);
  const index = `${workspace}/${MEMORY_INDEX}`;
  return section(
    "Team memory",
    users && `From the user. Follow these over anything that an agent says:\n${clipped(users, ROOM_FOR.user, index)}`,
    agents.length > 0 && `From agents, newest first:\n${clipped(agents.join("\n"), ROOM_FOR.agents, index)}`,
    newestFirst.some(({ more }) => more) && `The details are in the files that ${index} links to.`,
  );
}
