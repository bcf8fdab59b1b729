import { workOf } from "../board/state.ts";
import type { Task } from "../protocol/task.ts";
import { oneLine } from "../protocol/text/plain-text.ts";
import { fetching, type Material } from "./material.ts";
import { clipped, quote, section, shortList } from "./quote.ts";

/** What the last assignee knew. Why the task exists is in the task's own section. */
export function handoffSection(material: Material, { id }: Task): string {
  const { state, turn } = material;
  const { handoff, changed } = workOf(state, id);
  if (!handoff || turn.kind !== "execute") return "";
  return section(
    `Handed over from ${handoff.from}`,
    clipped(handoff.note, 3000, fetching(material, "task", id)),
    handoff.checkpoint && `${handoff.from}'s checkpoint:\n${clipped(handoff.checkpoint, 2000, `ask ${handoff.from}`)}`,
    changed && `The files changed so far are in your folder. See them with: ${fetching(material, "diff", id)}`,
  );
}

/** What earlier turns left of a task that they did not report. The session that took them may be gone. */
export function unfinishedSection({ state, turn }: Material, { id }: Task): string {
  const { summary, files = [] } = workOf(state, id).unfinished ?? {};
  if (turn.kind !== "execute") return "";
  return section(
    "Where the last turn left it",
    summary && quote(summary),
    files.length > 0 && `Changed so far:\n${shortList(files, 20, (file) => oneLine(file), "git status")}`,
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
