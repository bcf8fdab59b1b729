// The CPU time of a turn, with all the processes that it starts, against a bare `claude -p` that does the same work.
import { ROUNDS } from "../../test/support/project.ts";
import { BARE_TURN, oneFileTurns } from "../lib/one-file-turns.ts";
import { figure, type Options, printTable, ratioAtMost } from "../lib/table.ts";
import { median } from "../lib/timing.ts";

type Project = Awaited<ReturnType<typeof oneFileTurns>>["p"];

/** User and system time of a command and of every process that it waited for, in milliseconds. */
async function cpuOf(p: Project, command: string[]): Promise<number> {
  const { stdout } = await p.exec("bash", ["-c", '"$@" >&2 && times', "bash", ...command], { reject: true });
  const children = [...stdout.matchAll(/(\d+)m([\d.]+)s/g)].slice(2);
  return children.reduce((sum, [, minutes, seconds]) => sum + (Number(minutes) * 60 + Number(seconds)) * 1000, 0);
}

export default async function overhead({ quick }: Options): Promise<void> {
  const turns = quick ? 4 : 20;
  const rows = [];
  for (const sandbox of ["on", "off"]) {
    const { p, addTasks, expectAllDone } = await oneFileTurns(100, { ROUNDS_SANDBOX: sandbox });
    const runOf = async (tasks: number): Promise<number> => {
      await addTasks(tasks);
      return cpuOf(p, [process.execPath, ROUNDS, "run", "--leave-changes"]);
    };
    const bare: number[] = [];
    const timeBare = async (): Promise<void> => {
      for (let n = 0; n < turns / 2; n++) bare.push(await cpuOf(p, BARE_TURN));
    };
    await runOf(1);
    await timeBare();
    const [short, long] = [await runOf(2), await runOf(2 + turns)];
    await timeBare();
    await expectAllDone();
    const turn = (long - short) / turns;
    rows.push({
      Sandbox: sandbox,
      "A turn": figure(turn, " ms"),
      "A bare turn": figure(median(bare), " ms"),
      "Once for the run": figure(short - 2 * turn, " ms"),
      ...ratioAtMost(turn / median(bare), 1.3),
    });
  }
  printTable(rows);
}
