import { consultedOn } from "../board/consulted.ts";
import { flowOf, type State, workOf } from "../board/state.ts";
import { memberOf, RECRUITER, reportsOf, teamRoom } from "../board/team.ts";
import { describeWait, type Waits } from "../board/waits.ts";
import { isFinished, type Task } from "../protocol/task.ts";
import { oneLine } from "../protocol/text/plain-text.ts";
import { byUrgency } from "../schedule/agenda.ts";
import { fetching, type Material } from "./material.ts";
import { clipped, section, shortList, taskLine } from "./quote.ts";
import { returnable } from "./workflow-section.ts";

/** The part of the board that concerns this agent. */
export function boardSections(material: Material, waits: Waits): string[] {
  const { state, turn } = material;
  const { agent } = turn;
  const open = [...state.tasks.values()].filter(({ id, status }) => !isFinished(status) && id !== turn.task);
  const rest = fetching(material, "board");
  const line = (task: Task): string => {
    const wait = waits.of(task);
    return `${taskLine(task)}${wait ? ` ${describeWait(wait)}` : ""}`;
  };
  const withText = (text: (task: Task) => (string | null | undefined)[], limit: number) => (task: Task) => {
    const words = text(task).filter(Boolean).join("\n");
    return words ? `${line(task)}\n${clipped(words, limit, fetching(material, "task", task.id))}` : line(task);
  };

  const offered = turn.offered.flatMap((id) => state.tasks.get(id) ?? []);
  const raised = open.filter(({ id, status }) => status === "blocked" && workOf(state, id).raisedTo === agent);
  const own = open.filter((task) => task.assignee === agent).sort(byUrgency);
  // Skip the goal and the tasks that this agent is asked about, which are printed in full above.
  const goal = state.tasks.get(workOf(state, turn.task ?? "").root ?? "");
  const listed = new Set([...offered, ...raised, ...own, goal, ...consultedOn(state, agent)]);
  // Skip the stages of its own workflow, which the briefing already lists in one line.
  const ownFlow = flowOf(state, turn.task ?? consultedOn(state, agent)[0]?.id ?? "");
  const inOwnFlow = (task: Task): boolean => !!task.workflow && flowOf(state, task.id) === ownFlow;
  const others = open.filter((task) => !listed.has(task) && task.parent !== (turn.task ?? "") && !inOwnFlow(task));
  others.sort((a, b) => Number(b.created_by === agent) - Number(a.created_by === agent) || byUrgency(a, b));

  const offer = withText((task) => [task.title.length > 80 ? task.title : "", task.notes], 2400 / offered.length - 100);
  const why = withText((task) => [task.blocked], 3000);
  const trouble = (task: Task): string => `${why(task)}\n${remedies(state, task)}`;
  return [
    section(
      agent === RECRUITER ? "Work with no team to do it" : "Tasks that you could claim",
      shortList(offered, offered.length, offer, rest),
    ),
    section("Blocked, and raised to you", shortList(raised, 5, trouble, rest)),
    section(
      "Your other tasks",
      shortList(
        own.filter((task) => task !== goal),
        5,
        line,
        rest,
      ),
    ),
    section("Other open tasks", shortList(others, turn.kind === "plan" ? 10 : 5, line, rest)),
  ];
}

/** Suggests only actions that the bot accepts: no agent can reassign or cancel a stage. */
function remedies(state: State, task: Task): string {
  const stages = returnable(state, task);
  const updates = [
    "`status` pending and your advice in `body`",
    stages && `\`back_to\` a stage whose work is wrong (${stages}) and the evidence in \`body\``,
    ...(task.workflow ? [] : ["another `assignee`", "`status` cancelled"]),
  ];
  return `Send a \`task-update\` for ${task.id} with ${updates.filter(Boolean).join(", or with ")}. Or ask the user with a \`request\` for it.`;
}

export function teamSection({ state: { team }, turn: { agent } }: Material): string {
  const lead = memberOf(team, agent)?.reports_to;
  const reports = reportsOf(team, agent);
  const near = (name: string): number => Number(name === lead || reports.includes(name));
  const others = team.members
    .filter(({ name, status }) => status === "active" && name !== agent && name !== RECRUITER)
    .sort((a, b) => near(b.name) - near(a.name));
  const line = ({ name, description }: (typeof others)[number]): string => {
    const tie = name === lead ? " (your lead)" : reports.includes(name) ? " (reports to you)" : "";
    return `${name}${tie}${description && `: ${oneLine(description, 100)}`}`;
  };
  const unlisted = others.slice(12, 50).map(({ name }) => name);
  return section(
    "Team",
    shortList(others, 12, line, unlisted.join(", ")),
    lead && `Your team's room is ${teamRoom(lead)}.`,
    reports.length > 0 && `You and your reports share the room ${teamRoom(agent)}. Leads meet in general.`,
  );
}
