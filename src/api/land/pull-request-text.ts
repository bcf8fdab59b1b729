import type { State } from "../../core/board/state.ts";
import { isTaskId, type Task } from "../../core/protocol/task.ts";
import { counted } from "../../core/protocol/text/amounts.ts";
import { oneLine } from "../../core/protocol/text/plain-text.ts";
import { goalName } from "../../core/schedule/place.ts";
import type { Workspace } from "../../store/workspace.ts";
import { taskHistory, withTask } from "../queries/tasks.ts";

/** GitHub takes 65,536 characters. */
const BODY_LIMIT = 60_000;

/** The title and text of a pull request. */
export function describeWork(
  workspace: Workspace,
  state: State,
  { goal, done, open }: { goal: string; done: Task[]; open: Task[] },
): { title: string; body: string } {
  const name = goalName(goal);
  const root = isTaskId(name) ? withTask(workspace, state, name).task : undefined;
  const [first, ...others] = done;
  const title =
    root?.title ?? `${first?.title ?? goal}${others.length > 0 ? ` and ${counted(others.length, "more task")}` : ""}`;
  const workOn = ({ id }: Task) => withTask(workspace, state, id).state.work.get(id) ?? {};
  const all = root && !done.some(({ id }) => id === root.id) ? [root, ...done] : done;

  const tasks = done.map((task) => {
    const { summary } = workOn(task);
    return `${item(task)} (${task.assignee || "user"})${summary ? `: ${literal(summary, 400)}` : ""}`;
  });
  const gates = done.map((task) => {
    const waived = (workOn(task).waived ?? []).map((gate) => `${gate} waived`);
    return `- ${task.id}: ${[...verdicts(workspace, task.id), ...waived].join(", ") || "no gate"}`;
  });
  const sections: [string, string[]][] = [
    ["Concerns", all.flatMap(({ id, concerns }) => (concerns ? [`- ${id}: ${literal(concerns, 1000)}`] : []))],
    ["Still open, and not included", open.map((task) => `${item(task)} (${task.status})`)],
    ["Tasks", tasks],
    ["Checks and reviews", gates],
  ];
  const summary = root?.status === "done" && workOn(root).summary;
  const body = [
    ...(summary ? [literal(summary, 2000)] : []),
    ...sections
      .filter(([, lines]) => lines.length > 0)
      .map(([heading, lines]) => `## ${heading}\n\n${lines.join("\n")}`),
  ].join("\n\n");
  const cut = `${body.slice(0, body.lastIndexOf("\n", BODY_LIMIT))}\n\nThe rest is in the workspace's board.`;
  return { title: oneLine(title, 120), body: `${body.length > BODY_LIMIT ? cut : body}\n` };
}

/** The last verdict of each gate on the report that was accepted. */
function verdicts(workspace: Workspace, id: string): string[] {
  const last = new Map<string, string>();
  for (const event of taskHistory(workspace, id).flatMap(({ events }) => events)) {
    if (event.kind === "task-changed" && event.set.status === "in-review") last.clear();
    if (event.kind !== "gate-judged" || (event.verdict === "cached" && last.has(event.gate))) continue;
    last.set(event.gate, WORDS[event.verdict]);
  }
  return [...last].map(([gate, words]) => `${gate} ${words}`);
}

const WORDS = {
  passed: "passed",
  cached: "passed",
  flaky: "passed on its second run (flaky)",
  failed: "failed",
  "still-failing": "still fails as before",
  "no-tests": "found no tests",
};

const item = ({ id, title }: Task): string => `- ${id} ${literal(title, 200)}`;

/** An agent's words must not mention people, close issues or load pictures. A code span shows them as they are. */
function literal(text: string, limit: number): string {
  const line = oneLine(text, limit);
  if (!/[@#<[\]`*_~\\&]|:\/\/|\bGH-\d/i.test(line)) return line;
  const fence = "`".repeat(Math.max(0, ...(line.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return `${fence} ${line} ${fence}`;
}
