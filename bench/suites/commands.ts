import { backlog, backlogProject, backlogVersion } from "../lib/backlog.ts";
import { atLeast, atMost, figure, type Options, printTable } from "../lib/table.ts";
import { type Timed, timeProcess } from "../lib/timing.ts";
import { rounds, sizedProject, tenNew } from "../lib/workspace.ts";

const SIZES = [
  { tasks: 10, messages: 100, within: 3 },
  { tasks: 1000, messages: 10_000, within: 7, faster: 3 },
];

export default async function commands({ quick }: Options): Promise<void> {
  const runs = quick ? 3 : 21;
  const [own, beside] = [[], []];
  for (const { tasks, messages, within, faster } of SIZES) {
    const p = await sizedProject({ tasks, messages });
    const time = (name: string, args: string[] = [], before?: () => void): Timed => {
      const timed = timeProcess(p, rounds(...name.split(" "), ...args), runs, before);
      own.push({
        Size: `${figure(tasks)} tasks, ${figure(messages)} messages`,
        Command: `\`${name}\``,
        Time: figure(timed.ms, " ms"),
        "`node -e 0`": figure(timed.nodeMs, " ms"),
        ...atMost(timed.ratio, within, "×"),
      });
      return timed;
    };
    tenNew(p);
    time("status");
    const list = time("board");
    time("send", ["--subject", "Hello"]);
    const create = time("task add", ["One more"]);
    time("bot", [], () => tenNew(p));

    const peer = await backlogProject(tasks);
    const compare = (Work: string, ours: Timed, ...args: string[]): void => {
      const theirs = timeProcess(peer, backlog(...args, "--plain"), runs);
      const times = theirs.ratio / ours.ratio;
      beside.push({
        Tasks: figure(tasks),
        Work,
        rounds: figure(ours.ms, " ms"),
        [`Backlog.md ${backlogVersion}`]: figure(theirs.ms, " ms"),
        ...(faster ? atLeast(times, faster, "× faster") : { Measured: figure(times, "× faster"), Target: "", Met: "" }),
      });
    };
    compare("list", list, "task", "list");
    compare("create", create, "task", "create", "One more");
  }
  printTable(own);
  printTable(beside);
}
