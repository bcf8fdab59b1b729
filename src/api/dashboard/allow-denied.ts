import { loadState } from "../../store/journal/history.ts";
import type { Workspace } from "../../store/workspace.ts";
import { respond } from "../messages/verbs.ts";
import { holdingDenials } from "../queries/denials.ts";
import { allow } from "../team/allow.ts";

/** Grants a rule, to one agent or to all, and puts the blocked tasks that were denied it back in line. */
export async function allowDenied(workspace: Workspace, rule: string, agent?: string) {
  const { state } = loadState(workspace);
  const denials = (agent ? [agent] : [...state.agents.keys()]).flatMap((name) => holdingDenials(state, name));
  const held = new Set(denials.filter((denial) => denial.rule === rule).map(({ task }) => task));
  const retried = [...held].filter((id) => state.tasks.get(id)?.status === "blocked");
  const { file } = allow(workspace, rule, agent);
  for (const id of retried) await respond(workspace, "answer", id, `${rule} is allowed now.`);
  return { file, retried };
}
