// What must stay flat for a run to last a night: requests, briefings, the engine's time and its memory.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { writeMessage } from "../../src/core/protocol/message/write-message.ts";
import { readTranscript } from "../../src/providers/output/transcript.ts";
import { openWorkspace } from "../../src/store/workspace.ts";
import { project, script } from "../../test/support/project.ts";
import { endTurn, scriptedModel, write } from "../../test/support/scripted-model.ts";
import { atMost, figure, type Options, printTable } from "../lib/table.ts";
import { median, runOnce } from "../lib/timing.ts";
import { AGENTS, rounds, sizedProject, taskMessage, writeMessages } from "../lib/workspace.ts";

/** The shell line that writes the very file that `rounds` would. */
function posting(fields: { type: "turn-end" } | { type: "task-done"; ref: string }): string {
  const header = { from: "AGENT", to: ["all"], time: "2020-01-01 00:00:00 UTC", subject: "done", turn: "0-TURN" };
  const text = writeMessage({ ...header, ...fields, body: "" }).replaceAll(/(?:0-)?(AGENT|TASK|TURN)/g, "$$ROUNDS_$1");
  const name = `2020-01-01_000000_000_$ROUNDS_TURN-${fields.type}.md`;
  return `printf -- ${JSON.stringify(text)} > "$ROUNDS_WORKSPACE/chatrooms/general/${name}"`;
}

/** Its turn is two shell built-ins and no Node, so next to all of a turn's time is the engine's. */
const QUICK_AGENT = `${posting({ type: "task-done", ref: "TASK" })}; ${posting({ type: "turn-end" })}`;

const PROBE = ["--expose-gc", "--require", join(import.meta.dirname, "../lib/heap-probe.cjs")];
const sum = (values: number[]): number => values.reduce((a, b) => a + b, 0);

const largestKb = (texts: string[]): number => Math.max(...texts.map((text) => Buffer.byteLength(text))) / 1000;
const withoutMail = (briefing: string): string => briefing.replace(/^## Mail\n.*?(?=^## )/ms, "");

export default async function overnight({ quick }: Options): Promise<void> {
  const tasks = quick ? 100 : 1000;
  printTable([
    await requestGrowth(quick ? 20 : 50),
    ...(await timeAndBriefings(tasks, quick ? 40 : 200, false)),
    ...(await timeAndBriefings(tasks, quick ? 20 : 100, true)).slice(0, 1),
    ...(await memory(tasks)),
  ]);
}

async function requestGrowth(tasks: number) {
  const model = await scriptedModel(({ task, step }) =>
    step === 0
      ? write(p.at(`${task}.js`), `export const handle = (row) => row;\n`.repeat(40))
      : endTurn({
          summary: `Finished ${task}`,
          checkpoint: `${task} is done. The importer keeps every row.`,
          messages: [{ type: "task-done", ref: task, subject: "Done", body: "The rows are kept." }],
        }),
  );
  const p = await project({ agents: { alice: {} }, model });
  writeMessages(p, tasks, (n) => ({ ...taskMessage(n), assignee: "alice" }));
  await p.ok("run").finally(model.close);
  const done = (await p.tasks()).filter(({ status }) => status === "done");
  if (done.length !== tasks) throw new Error(`Only ${done.length} of ${tasks} tasks were done.`);
  const ids = [...new Set(model.requests.map(({ task }) => task))];
  const bytes = (some: unknown[]): number =>
    sum(model.requests.filter(({ task }) => some.includes(task)).map((request) => request.bytes));
  const [first, last] = [bytes(ids.slice(0, 10)), bytes(ids.slice(-10))];
  return {
    Figure: `Request bytes, the last ten of ${tasks} tasks against the first ten`,
    ...atMost(last / first, 1.5, "×"),
    Detail: `${figure(first / 1000)} KB, then ${figure(last / 1000)} KB`,
  };
}

async function busyProject(tasks: number, turns: number, line: string, git = false) {
  const agents = Object.fromEntries(AGENTS.map((name) => [name, script(line)]));
  return sizedProject({ tasks, messages: tasks * 10, agents, git, config: { limits: { turns } } });
}

/** The time from one turn's start to the next one's is all the engine's, but for the shell that it starts. */
async function timeAndBriefings(tasks: number, turns: number, git: boolean) {
  const p = await busyProject(tasks, turns, QUICK_AGENT, git);
  const { exitCode, all } = await p.rounds("run");
  const starts: number[] = p.events("turn-started").map(({ turn }) => turn.startedAt);
  const done = (await p.tasks()).filter(({ status }) => status === "done");
  if (exitCode !== 4 || done.length !== turns)
    throw new Error(`${done.length} of ${turns} turns did their task:\n${all}`);
  const gaps = starts.slice(1).map((at, n) => at - starts[n]);
  const folder = openWorkspace(p.workspace).local("turns");
  const briefings = readdirSync(folder).flatMap((name) =>
    readTranscript(join(folder, name)).flatMap((entry) => (entry.kind === "prompt" ? [entry.text] : [])),
  );
  const size = `${figure(tasks)} tasks and ${figure(tasks * 10)} messages`;
  return [
    {
      Figure: `Time per turn at ${size}, ${git ? "with git's snapshots" : "outside git"}`,
      ...atMost(sum(gaps) / gaps.length, 25, " ms"),
      Detail: `the mean of ${gaps.length}, with the agent's shell; median ${figure(median(gaps), " ms")}`,
    },
    {
      Figure: `The largest briefing at ${size}`,
      ...atMost(largestKb(briefings.map(withoutMail)), 8, " KB"),
      Detail: `with the task's text, without the mail; with it ${figure(largestKb(briefings), " KB")}`,
    },
  ];
}

async function memory(turns: number) {
  const probeEvery = turns / 10;
  const probe = `n=$(($(cat "$HOME/n" 2>/dev/null) + 1)); echo $n > "$HOME/n"; [ $((n % ${probeEvery})) != 0 ] || kill -USR2 $PPID`;
  const p = await busyProject(turns, turns, `${QUICK_AGENT}; ${probe}`);
  const [node = "", ...args] = rounds("run");
  const { stderr } = runOnce(p, [node, ...PROBE, ...args]);
  if (Number(readFileSync(join(p.home, "n"), "utf8")) !== turns) throw new Error(`There were not ${turns} turns.`);
  const samples = [...stderr.matchAll(/^held (\d+) (\d+)$/gm)];
  return ["Heap after a collection", "Resident memory"].map((name, n) => {
    const [first = 0, ...rest] = samples.map((sample) => Number(sample[n + 1]) / 2 ** 20);
    return {
      Figure: `${name}, at turn ${figure(turns)} against turn ${probeEvery}`,
      ...atMost((rest.at(-1) ?? Number.NaN) / first, 1.2, "×"),
      Detail: `${[first, ...rest].map((mb) => figure(mb)).join(", ")} MB`,
    };
  });
}
