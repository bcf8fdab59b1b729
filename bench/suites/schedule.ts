import { project, REPORT, script } from "../../test/support/project.ts";
import { figure, type Options, printTable, ratioAtMost } from "../lib/table.ts";
import { chainedJobs, greedyMakespan, type Job, randomJobs } from "../lib/task-graph.ts";
import { median } from "../lib/timing.ts";
import { writeMessages } from "../lib/workspace.ts";

/** Sleeps for the task's time, and then adds its file, but only if it has those of all its dependencies. */
const SLEEPER = `read seconds needs < "plan/$ROUNDS_TASK"
for need in $needs; do test -f "done/$need" || exit 1; done
sleep "$seconds"; mkdir -p done; echo "$ROUNDS_AGENT" > "done/$ROUNDS_TASK"; ${REPORT}`;

export default async function schedule({ quick }: Options): Promise<void> {
  const rows = [];
  const chain = [3, 3, 3, 3];
  const graphs = [
    {
      Graph: "Three chains of four 3 s tasks, and one of 12 s",
      jobs: chainedJobs([chain, chain, chain, [12]]),
      target: 1.08,
    },
    ...(quick ? [] : [1, 2, 3]).map((seed) => ({
      Graph: `8 agents, 40 tasks, seed ${seed}`,
      jobs: randomJobs({ seed, agents: 8, tasks: 40, seconds: [1, 8] }),
      target: 1.15,
    })),
  ];
  for (const { Graph, jobs, target } of graphs) {
    const ideal = greedyMakespan(jobs);
    const { seconds, inTurn, toDone, toStart } = await runAll(jobs);
    rows.push({
      Graph,
      Ideal: figure(ideal, " s"),
      Run: figure(seconds, " s"),
      "Turn beyond its sleep": figure(inTurn, " ms"),
      "End to done": figure(toDone, " ms"),
      "Ready to start": figure(toStart, " ms"),
      ...ratioAtMost(seconds / ideal, target),
    });
  }
  printTable(rows);

  const [agents, tasks] = quick ? [12, 60] : [50, 500];
  const { seconds } = await runAll(randomJobs({ seed: 4, agents, tasks, seconds: [0.1, 1] }));
  printTable([{ Agents: agents, Tasks: tasks, "Landed once each": tasks, Run: figure(seconds, " s") }]);
}

/** Runs the jobs in worktrees, from the command's start to its end, and throws if any is lost or done twice. */
async function runAll(jobs: Job[]) {
  const names = [...new Set(jobs.map(({ agent }) => agent))];
  const p = await project({
    git: true,
    agents: Object.fromEntries(names.map((name) => [name, script(SLEEPER)])),
    files: Object.fromEntries(jobs.map(({ id, seconds, needs }) => [`plan/${id}`, `${seconds} ${needs.join(" ")}\n`])),
    config: { limits: { turns: jobs.length * 2 } },
  });
  writeMessages(p, jobs.length, (n) => {
    const { id, agent, needs } = jobs[n] as Job;
    return {
      type: "task-create",
      from: "user",
      to: ["all"],
      subject: id,
      body: "",
      assignee: agent,
      depends_on: needs,
    };
  });
  await p.ok("bot");
  const start = performance.now();
  await p.ok("run", "--parallel", String(names.length));
  const seconds = (performance.now() - start) / 1000;

  const counts = {
    done: (await p.tasks()).filter(({ status, commit }) => status === "done" && commit).length,
    turns: p.events("turn-started").length,
    files: (await p.git("ls-tree", "--name-only", "rounds/work", "done/")).split("\n").length,
    landings: Number(await p.git("rev-list", "--count", "--first-parent", "main..rounds/work")),
  };
  if (Object.values(counts).some((count) => count !== jobs.length))
    throw new Error(`${jobs.length} tasks gave ${JSON.stringify(counts)}`);
  return { seconds, ...delays(jobs, p.read("system-agents/bot/journal.jsonl")) };
}

/** Where the time goes, as medians over the tasks. */
function delays(jobs: Job[], journal: string) {
  const times = new Map(jobs.map(({ id }) => [id, { started: 0, ended: 0, done: 0 }]));
  const of = (id: string) => times.get(id) ?? { started: 0, ended: 0, done: 0 };
  const taskOfTurn = new Map<string, string>();
  for (const { at, events } of journal
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))) {
    for (const { kind, id, turn, set } of events) {
      if (kind === "turn-started") taskOfTurn.set(turn.id, turn.task);
      if (kind === "turn-started") of(turn.task).started = at;
      if (kind === "turn-ended") of(taskOfTurn.get(id) ?? "").ended = at;
      if (kind === "task-changed" && set.status === "done") of(id).done = at;
    }
  }
  const waited = ({ id, agent, needs }: Job): number[] => {
    const { started } = of(id);
    const own = jobs.filter((job) => job.agent === agent).map((job) => of(job.id).ended);
    const before = [...needs.map((need) => of(need).done), ...own.filter((ended) => ended <= started)];
    return before.length > 0 ? [started - Math.max(...before)] : [];
  };
  return {
    inTurn: median(jobs.map(({ id, seconds }) => of(id).ended - of(id).started - seconds * 1000)),
    toDone: median(jobs.map(({ id }) => of(id).done - of(id).ended)),
    toStart: median(jobs.flatMap(waited)),
  };
}
