// What `rounds` adds around an agent's work, from a goal's start to its pull request, on a small and a large input.
import { mockGitHub } from "../../test/github/mock-github.ts";
import { project, REPORT, script } from "../../test/support/project.ts";
import { figure, type Options, printTable } from "../lib/table.ts";
import { median, runOnce, timeProcess } from "../lib/timing.ts";
import { rounds } from "../lib/workspace.ts";

type Project = Awaited<ReturnType<typeof project>>;
type Figures = Record<string, string>;

const lines = (count: number, line: (n: number) => string): string =>
  Array.from({ length: count }, (_, n) => `${line(n)}\n`).join("");
const against = (ms: number, baseMs: number): string => `${figure(ms, " ms")}, ${figure(ms / baseMs, "×")}`;

/** When the journal recorded each event of a kind. */
const timesOf = (p: Project, kind: string): number[] =>
  p
    .read("system-agents/bot/journal.jsonl")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .flatMap(({ at, events }) => (events.some((event) => event.kind === kind) ? [at] : []));

function command(p: Project, ...args: string[]): string {
  const { ms, nodeMs } = timeProcess(p, rounds(...args), 5);
  return against(ms, nodeMs);
}

/** A goal that adds `files` files of 50 lines to a project with `tests` tests. */
async function oneGoal(tests: number, files: number): Promise<Figures> {
  const agent = `for n in $(seq ${files}); do seq 50 > "part-$n.txt"; done; ${REPORT}`;
  const p = await project({
    ...{ git: true, inPlace: false, env: { ROUNDS_SANDBOX: "on" }, agents: { alice: script(agent) } },
    config: { checks: { test: "npm test" } },
    files: {
      "package.json": JSON.stringify({ name: "parts", type: "module", scripts: { test: "node --test" } }),
      "parts.test.js": `import test from "node:test";\n${lines(tests, (n) => `test("case ${n}", () => {});`)}`,
    },
  });
  const hub = await mockGitHub(p);
  const suiteMs = median([1, 2, 3].map(() => runOnce(p, ["npm", "test"]).ms));
  const start = Date.now();
  await p.start(["run", "Add the parts", "--yes"], { reject: true });
  const end = Date.now();
  const [[began = 0], [ended = 0], [landed = 0]] = ["turn-started", "turn-ended", "task-landed"].map((kind) =>
    timesOf(p, kind),
  );
  if ((await p.tasks())[0].proof !== "verified") throw new Error(await p.ok("report"));
  const reading = { "`report`": command(p, "report"), "`report --diff`": command(p, "report", "--diff") };
  const publishing = performance.now();
  await p.start(["run", "T-001", "--pr"], { reject: true });
  if (hub.pulls.length !== 1) throw new Error("No pull request was opened.");
  return {
    "`npm test` alone": figure(suiteMs, " ms"),
    "Start to first turn, with preflight in the sandbox, against `npm test`": against(began - start, suiteMs),
    "Turn's end to landing, with proof in the sandbox, against `npm test`": against(landed - ended, suiteMs),
    "Landing to exit, with the report": figure(end - landed, " ms"),
    ...reading,
    "`run --pr`, with `gh` and a stand-in for GitHub": figure(performance.now() - publishing, " ms"),
  };
}

/** The first ten turns of a plan. */
async function plan(items: number): Promise<Figures> {
  const p = await project({
    ...{ git: true, inPlace: false, agents: { alice: script(`touch "$ROUNDS_TASK.txt"; ${REPORT}`) } },
    config: { checks: {}, limits: { turns: 10 } },
    files: {
      "plan.md": `# Plan\n\n${lines(items, (n) => `- [ ] Add part ${n}\n  ${"With its details. ".repeat(20)}`)}`,
    },
  });
  const dryRun = command(p, "run", "--file", "plan.md", "--dry-run");
  const start = Date.now();
  await p.start(["run", "--file", "plan.md", "--yes"]);
  const starts = timesOf(p, "turn-started");
  if (starts.length !== 10) throw new Error(await p.ok("status"));
  return {
    "`run --file --dry-run` of a plan": dryRun,
    "Start to a plan's first turn": figure((starts[0] ?? 0) - start, " ms"),
    "One of its turns to the next": figure(median(starts.slice(1).map((at, n) => at - (starts[n] ?? 0))), " ms"),
    "`report` of that plan": command(p, "report", "T-001"),
  };
}

export default async function goal({ quick }: Options): Promise<void> {
  const [tests, files, items] = quick ? [100, 20, 50] : [10_000, 2000, 900];
  const small = { ...(await oneGoal(10, 2)), ...(await plan(12)) };
  const large = { ...(await oneGoal(tests, files)), ...(await plan(items)) };
  const size = `${figure(tests)} tests, ${figure(files)} files, ${items} items`;
  printTable(
    Object.keys(small).map((Step) => ({ Step, "10 tests, 2 files, 12 items": small[Step], [size]: large[Step] })),
  );
}
