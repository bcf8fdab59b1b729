import { workOf } from "../board/state.ts";
import type { Task } from "../protocol/task.ts";
import { oneLine } from "../protocol/text/plain-text.ts";
import { fetching, type Material } from "./material.ts";
import { clipped, section, shortList } from "./quote.ts";

/** What the last assignee knew. Why the task exists is in the task's own section. */
export function handoffSection(material: Material, { id }: Task): string {
  const { state, turn, giversCheckpoint } = material;
  const { handoff, changed } = workOf(state, id);
  if (!handoff || turn.kind !== "execute") return "";
  return section(
    `Handed over from ${handoff.from}`,
    clipped(handoff.note, 3000, fetching(material, "task", id)),
    giversCheckpoint && `${handoff.from}'s checkpoint:\n${clipped(giversCheckpoint, 2000, `ask ${handoff.from}`)}`,
    changed && `The files changed so far are in your folder. See them with: ${fetching(material, "diff", id)}`,
  );
}

export function questionsSection({ state, turn: { agent } }: Pick<Material, "state" | "turn">): string {
  const all = [...state.questions.values()];
  const owed = all.filter(({ to }) => to.includes(agent));
  const asked = all.filter(({ from }) => from === agent).reverse();
  const rest = "rounds status";
  return section(
    "Open questions",
    shortList(
      owed,
      5,
      (q) => `${q.from} asks ${JSON.stringify(q.subject)} Answer with \`reply_to\` ${oneLine(q.id)}`,
      rest,
    ),
    shortList(asked, 3, (q) => `You asked ${q.to.join(", ")} ${JSON.stringify(q.subject)} No answer yet.`, rest),
  );
}
