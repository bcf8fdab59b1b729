// Every way of asking `rounds` something, timed on a project from `projectWithHistory`.
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { taskId } from "../../src/core/protocol/task.ts";
import { dashboard } from "../../test/web/dashboard.ts";
import { type Shape, turnIn } from "./long-history.ts";
import { median, type Place, runOnce, timeProcess } from "./timing.ts";
import { rounds } from "./workspace.ts";

/** `reads` is held to the target. `replays` goes through the history, and `lists` prints every task or turn. */
export interface Timing {
  name: string;
  kind: "reads" | "writes" | "replays" | "lists";
  ms: number;
  ratio?: number;
}

const AGENT = ["--as", "agent-1"];

export function timeCommands(p: Place, shape: Shape, runs: number): Timing[] {
  const time = (kind: Timing["kind"], label: string, args = label.split(" "), before?: () => void): Timing => {
    const name = label.replace(/^[^,]+/, "`$&`");
    if (kind !== "replays") return { name, kind, ...timeProcess(p, rounds(...args), runs, before) };
    const { ms } = runOnce(p, rounds(...args));
    return { name, kind, ms, ratio: ms / timeProcess(p, [process.execPath, "-e", "0"], 3).ms };
  };
  const post = (room: string) => () => runOnce(p, rounds("send", room, ...AGENT, "--subject", "News"));
  const [open, old] = [taskId(shape.open / 2), taskId(shape.open + 1)];
  const plain = ["status", "board", "diff", "log", "memory", "agent list", "workflow list", "plugin list", "--help"];
  return [
    ...plain.map((line) => time("reads", line)),
    time("reads", "task show, open", ["task", "show", open]),
    time("reads", "task show, archived", ["task", "show", old]),
    time("reads", "log <task>, open", ["log", open]),
    time("reads", "log <task>, archived", ["log", old]),
    time("writes", "brief", ["brief", ...AGENT]),
    time("reads", "inbox", ["inbox", ...AGENT]),
    time("reads", "inbox --room general"),
    time("reads", "status, after a message in a pair room", ["status"], post("agent-1-agent-2")),
    time("reads", "status, after a message in the largest room", ["status"], post("general")),
    time("writes", "send", ["send", "--subject", "Hello"]),
    time("writes", "end-turn", ["end-turn", ...AGENT, "--summary", "Done"]),
    time("writes", "bot", ["bot"], post("general")),
    time("writes", "task add", ["task", "add", "One more"]),
    time("writes", "task update", ["task", "update", open, "--body", "One more note"]),
    time("writes", "memory add", ["memory", "add", "Rows are read as UTC"]),
    time("reads", "run --dry-run"),
    time("lists", "board --all"),
    time("replays", "board --at, half way", ["board", "--at", String(shape.rounds / 2)]),
    time("replays", "verify"),
    time("replays", "journal"),
  ];
}

export async function timeTools(p: Place, shape: Shape, runs: number): Promise<Timing[]> {
  const client = new Client({ name: "bench", version: "1" });
  const [command = "", ...args] = rounds("mcp", ...AGENT);
  const start = performance.now();
  await client.connect(new StdioClientTransport({ command, args, cwd: p.path, env: p.env }));
  await client.listTools();
  const timings: Timing[] = [{ name: "start, and list the tools", kind: "reads", ms: performance.now() - start }];
  const call = async (name: string, input: object): Promise<string> => {
    const { content, isError } = await client.callTool({ name, arguments: input });
    if (isError) throw new Error(`${name}: ${content[0].text}`);
    return content[0].text;
  };
  const time = async (label: string, name: string, input: object) =>
    timings.push(await timeCall(`\`${name}\`${label}`, runs, () => call(name, input)));
  const ref = taskId(shape.open / 2);
  try {
    await time("", "look_up", {});
    await time(", an open task", "look_up", { task: ref });
    await time(", an archived task", "look_up", { task: taskId(shape.open + 1) });
    await time(", a room", "look_up", { room: "general" });
    const posted = await call("send_message", { type: "message", subject: "News" });
    await time(", a message", "look_up", { message: /^Posted as (.*)\.$/.exec(posted)?.[1] });
    await time(", talk", "send_message", { type: "message", subject: "News" });
    const create = { type: "task-create", subject: "One more", depends_on: [ref] };
    await time(", a task with a dependency", "send_message", create);
    await time(", with that task", "end_turn", { summary: "Done", messages: [create] });
  } finally {
    await client.close();
  }
  return timings;
}

export async function timeRoutes(p: Place, shape: Shape, runs: number): Promise<Timing[]> {
  const { read, act, child } = await dashboard(p);
  const ref = taskId(shape.open / 2);
  const timings = [await timeCall("the first `outcome`, which reads the journal", 0, () => read("outcome"))];
  const get = async (route: string, query = {}, label = "") =>
    timings.push(await timeCall(`\`${route}\`${label}`, runs, () => read(route, query)));
  const post = async (route: string, given: object) =>
    timings.push(await timeCall(`\`${route}\``, runs, () => act(route, given)));
  for (const route of ["status", "outcome", "waiting", "board", "timeline", "rooms", "mail"]) await get(route);
  await get("board", { all: "1" }, ", with the archive");
  await get("task", { id: ref }, ", open");
  await get("task", { id: taskId(shape.open + 1) }, ", archived");
  await get("round", { round: String(shape.rounds + 1) }, ", the last");
  timings.push(await timeCall("`round`, half way", 0, () => read("round", { round: String(shape.rounds / 2) })));
  await get("turn", { id: turnIn(1, shape) });
  await get("room", { name: "general", count: "50" });
  await get("spend", { all: "1" });
  await post("send", { room: "general", text: "Hello" });
  await post("addTask", { title: "One more", fields: {} });
  await post("updateTask", { ref, fields: { body: "One more note" } });
  child.kill();
  return timings;
}

/** The first call is not counted, unless it is the only one. */
async function timeCall(name: string, runs: number, call: () => Promise<unknown>): Promise<Timing> {
  const times: number[] = [];
  for (let n = 0; n <= runs; n++) {
    const start = performance.now();
    await call();
    times.push(performance.now() - start);
  }
  return { name, kind: "reads", ms: median(times.slice(Math.min(1, runs))) };
}
