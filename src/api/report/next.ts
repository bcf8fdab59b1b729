import type { Task } from "../../core/protocol/task.ts";
import { goalName } from "../../core/schedule/place.ts";
import type { Whereabouts } from "./whereabouts.ts";

/** What the user can do next with a goal. The terminal shows the command, and the page a button. */
export interface NextStep {
  kind: "run" | "follow" | "diff" | "land" | "commit" | "push" | "watch" | "revise";
  command: string;
}

/** The likeliest first. Work that is not `verified` is to be read before it is landed. */
export function nextSteps({ id, status, proof }: Task, where: Whereabouts, isLive: boolean): NextStep[] {
  if (status === "cancelled") return [];
  if (status !== "done")
    return [isLive ? { kind: "follow", command: "rounds log --follow" } : { kind: "run", command: `rounds run ${id}` }];
  const diff: NextStep = { kind: "diff", command: `rounds report ${id} --diff` };
  const revise: NextStep = { kind: "revise", command: `rounds revise ${id} "what to change"` };
  const take = (step: NextStep): NextStep[] => (proof === "verified" ? [step, diff, revise] : [diff, step, revise]);
  switch (where.kind) {
    case "branch":
      return take({ kind: "land", command: `rounds land ${goalName(where.branch)}` });
    case "in-place":
      return where.uncommitted ? take({ kind: "commit", command: `rounds land ${id}` }) : [revise];
    case "pull-request":
      if (where.state === "unopened" || where.held) return [{ kind: "push", command: `rounds run ${id} --pr` }, diff];
      return where.state === "open" && !isLive
        ? [{ kind: "watch", command: `rounds run ${id} --watch` }, revise]
        : [revise];
    case "delivered":
    case "landed":
    case "nowhere":
      return [revise];
  }
}
