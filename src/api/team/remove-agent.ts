import { flowOf, openTasks, type State } from "../../core/board/state.ts";
import { reportsOf } from "../../core/board/team.ts";
import { EXIT, Failure } from "../../core/protocol/failure.ts";
import { reviewersIn, reviewGate } from "../../core/protocol/gate.ts";
import type { Task } from "../../core/protocol/task.ts";
import { readView } from "../../store/view.ts";
import { CONFIG, type Workspace } from "../../store/workspace.ts";
import { act } from "../messages/act.ts";
import { announce, type Fields, vet } from "../messages/send.ts";
import { manager, memberNamed } from "./agents.ts";
import { setRoleKey } from "./lifecycle.ts";

/** Where an agent's open tasks go. */
export type Home = { kind: "agent"; name: string } | { kind: "nobody" } | { kind: "cancel" };

export interface Removed {
  folder: string;
  tasks: string[];
  /** Those that reported to it, and the lead that they have now. */
  reports: string[];
  lead?: string;
}

/** Retires an agent and keeps its folder. Nothing changes unless every open task and review has a new home. */
export async function removeAgent(workspace: Workspace, given: string, home?: Home): Promise<Removed> {
  const caller = manager(workspace, "remove an agent");
  const { settings, preview } = readView(workspace);
  const agent = memberNamed(settings, given);
  const { name } = agent;
  const heir = home?.kind === "agent" ? memberNamed(settings, home.name) : undefined;
  if (heir && (heir === agent || heir.status !== "active"))
    throw new Failure(`${heir.name} cannot take over from ${name}. Name another agent that is active.`);
  if (reviewersIn([...settings.config.gates, ...settings.config.goal_gates]).includes(name))
    throw new Failure(`${CONFIG} has the gate review:${name}. Name another reviewer there first.`);

  const open = openTasks(preview.state);
  refuseIfCast(preview.state, open, name);
  const own = open.filter(({ assignee }) => assignee === name);
  const reviewed = open.filter(({ gates }) => reviewersIn(gates).includes(name));
  const ids = (tasks: Task[]): string => tasks.map(({ id }) => id).join(", ");
  if (reviewed.length > 0 && !heir)
    throw new Failure(`${name} is the reviewer of ${ids(reviewed)}. Name who takes over with --to NAME.`, EXIT.usage);
  if (own.length > 0 && !home)
    throw new Failure(`${name} has open tasks: ${ids(own)}. Add --to NAME, --unassign or --cancel.`, EXIT.usage);

  const update = ({ id }: Task): Fields => ({ type: "task-update", ref: id, subject: `${name} leaves the team` });
  const moved = ({ status }: Task): Fields =>
    home?.kind === "cancel"
      ? { status: "cancelled" }
      : { assignee: heir?.name ?? "", status: status === "blocked" ? status : undefined };
  const gatesOf = ({ gates = [] }: Task): string[] => [
    ...new Set(gates.map((gate) => (gate === reviewGate(name).name ? reviewGate(heir?.name ?? name).name : gate))),
  ];
  const updates = [
    ...own.map((task) => ({ ...update(task), ...moved(task) })),
    ...reviewed.map((task) => ({ ...update(task), gates: gatesOf(task) })),
  ];
  if (updates.length > 0) vet(workspace, caller, updates);
  for (const fields of updates) await act(workspace, caller, fields);

  const reports = reportsOf(settings.team, name);
  const lead = heir && reports.includes(heir.name) ? heir.name : agent.reports_to;
  for (const report of reports)
    setRoleKey(workspace, memberNamed(settings, report), "reports_to", report === lead ? agent.reports_to : lead);
  setRoleKey(workspace, agent, "status", "retired");
  announce(workspace, caller);
  const tasks = [...own, ...reviewed].map(({ id }) => id);
  return { folder: agent.folder, tasks, reports: reports.filter((report) => report !== lead), lead };
}

/**
 * Refuses to remove an agent that a pending fan-out stage needs: its temps and gates are created later, from that name.
 */
function refuseIfCast(state: State, open: Task[], name: string): void {
  for (const { id } of open) {
    const flow = flowOf(state, id);
    const needs = flow?.stages.find(
      ({ task, for_each, role, gates }) =>
        task === id && for_each && (role === name || reviewersIn(gates).includes(name)),
    );
    if (needs) {
      throw new Failure(
        `${flow?.name} still needs ${name} for its stage ${needs.id}. Let it finish, or end it with: rounds cancel ${state.work.get(id)?.root}`,
      );
    }
  }
}
