import { consultedOn } from "../board/consulted.ts";
import { flowOf, type State, workOf } from "../board/state.ts";
import { isFinished, type Task } from "../protocol/task.ts";
import { oneLine } from "../protocol/text/plain-text.ts";
import { fetching, type Material } from "./material.ts";
import { clipped, quote, section, taskLine, taskText } from "./quote.ts";
import { withoutReports } from "./without-reports.ts";

const GOAL_LIMIT = 12_000;
const FINDINGS_LIMIT = 12_000;

/** The user's goal in their own words, for a task that is only a part of it. */
export function goalText(material: Material, task: Task): string | undefined {
  const { root = task.id } = workOf(material.state, task.id);
  const goal = root === task.id ? undefined : material.state.tasks.get(root);
  return (
    goal &&
    `It serves the user's goal ${root}:\n${clipped(taskText(withoutReports(material, goal)), GOAL_LIMIT, fetching(material, "task", root))}`
  );
}

/** The user's rulings since they gave the goal, except those that `shown` already contains. */
export function rulingsSection({ state }: Material, task: Task, shown: string): string {
  const { rulings = [] } = workOf(state, workOf(state, task.id).root ?? "");
  const plain = shown.replaceAll(/^> ?/gm, "");
  const fresh = rulings.filter(({ text }) => text.length < 20 || !plain.includes(text.trim()));
  return section(
    "The user's rulings",
    fresh.length > 0 &&
      "What the user has said or approved since they gave the goal, oldest first. Their own words outrank any spec, plan or design.",
    ...fresh.map(({ about, text }) => `- ${JSON.stringify(about)}\n${quote(text)}`),
  );
}

/**
 * Why the tasks of a workflow were sent back, in the order of its stages. `shown` is the task whose last finding is
 * elsewhere.
 */
export function findingsSection(material: Material, task: Task, shown?: string): string {
  const { state } = material;
  const all = tasksOfWorkflow(state, task).flatMap((each) => {
    const { findings = [], feedback } = workOf(state, each.id);
    const listed = each.id === shown && feedback ? findings.slice(0, -1) : findings;
    return listed.map((finding) => ({ ...finding, on: each }));
  });
  const limit = Math.min(2000, Math.floor(FINDINGS_LIMIT / all.length));
  return section(
    "Earlier findings",
    ...all.map(({ on, cause, evidence }) => {
      const head = `- ${on.stage ?? on.id}${isFinished(on.status) ? " (done since)" : ""}: ${oneLine(cause)}.`;
      return evidence ? `${head}\n${clipped(evidence, limit, fetching(material, "task", on.id))}` : head;
    }),
  );
}

function tasksOfWorkflow(state: State, task: Task): Task[] {
  const stages = flowOf(state, task.id)?.stages.flatMap((stage) => state.tasks.get(stage.task) ?? []) ?? [];
  return stages.some(({ id }) => id === task.id) ? stages : [...stages, task];
}

/** The work that a question or an escalation is about, as its assignee knows it. */
export function consultationSections(material: Material): string[] {
  const { state, turn, folder } = material;
  const tasks = consultedOn(state, turn.agent).slice(0, 3);
  const told = new Set([workOf(state, turn.task ?? "").root ?? "none"]);
  return tasks.flatMap((task, n) => {
    const { root = task.id, branch } = workOf(state, task.id);
    const isNewGoal = !told.has(root);
    told.add(root);
    const isHere = n === 0 && turn.kind === "plan" && folder;
    const about = section(
      `You are asked about ${taskLine(task)}`,
      task.notes && clipped(task.notes, 3000, fetching(material, "task", task.id)),
      isNewGoal && goalText(material, task),
      isHere ? "Your folder is a copy of its work so far." : branch && `Its work is on the branch ${branch.name}.`,
      `For its change: ${fetching(material, "diff", task.id)}`,
    );
    const showsFindings = isNewGoal || !task.workflow;
    return [
      about,
      isNewGoal ? rulingsSection(material, task, about) : "",
      showsFindings ? findingsSection(material, task) : "",
    ];
  });
}
