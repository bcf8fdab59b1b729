import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Command } from "commander";
import { makeDemoProject } from "../../api/demo/project.ts";
import { toned } from "../../api/text/lines.ts";
import { EXIT, Failure } from "../../core/protocol/failure.ts";
import { shellWords } from "../../core/protocol/text/shell-words.ts";
import { roundsCommand } from "../../installation.ts";
import { showDashboard } from "../dashboard.ts";
import { print } from "../terminal.ts";

const SCRIPTED = ["--command", "node scripted-agent.js"];

const SET_UP = [
  ["rounds", "init", "--yes"],
  ["rounds", "agent", "add", "alice", ...SCRIPTED],
  ["rounds", "agent", "add", "bob", "--reports-to", "alice", ...SCRIPTED],
];

const RUN = ["rounds", "run", "Chart the words of a text", "--parallel", "2"];

const FINISH = [
  ["rounds", "land", "--yes"],
  ["node", "words.js", "Round after round, the team works. The bot checks the work."],
];

const REAL_TEAM = `To run a real team, with Claude Code installed and logged in, go to your own project:
  rounds init
  rounds agent add alice --description "Builds the front end"
  rounds run "your goal"`;

export function register(program: Command): void {
  program
    .command("demo")
    .description("watch two scripted agents build a small project; needs no account or key")
    .option("--ui", "watch it in the dashboard, and then answer the agents there")
    .action(demo);
}

async function demo({ ui }: { ui?: boolean }): Promise<void> {
  const { project, env } = await makeDemoProject();
  const usersEnv = { ...process.env };
  // The dashboard runs in this process, and must sign with the demo's key.
  Object.assign(process.env, env, { DEMO_WATCHED: ui ? "1" : "" });
  print("The two agents of this demo are scripted, and no model is called. The engine, the checks and git are real.");
  await runSteps(project, SET_UP);
  const parting = ["", `The project is in ${project}. Try \`rounds log\` or \`rounds diff 2\` there.`, "", REAL_TEAM];
  if (!ui) {
    await runSteps(project, [RUN, ...FINISH]);
    return print(parting);
  }
  process.on("exit", () => print(parting));
  print(["", "The agents will ask you a question and for an approval. Answer on the page, and merge their work."]);
  await showDashboard(process.env.ROUNDS_WORKSPACE ?? "", { open: true, browserEnv: usersEnv });
  // Keep serving the dashboard however this run ends, such as by its Stop button.
  await runStep(project, [...RUN, "--watch"]);
  process.once("SIGINT", leave);
}

const leave = (): never => process.exit(EXIT.interrupted);

async function runSteps(project: string, steps: string[][]): Promise<void> {
  for (const words of steps) {
    const status = await runStep(project, words);
    if (status !== 0) throw new Failure(`The demo stopped there. Its folder is ${project}.`, status ?? EXIT.error);
  }
}

async function runStep(cwd: string, words: string[]): Promise<number | null> {
  print(["", toned("strong", `$ ${shellWords(words)}`)]);
  const [program, ...args] = words;
  const [node, rounds] = roundsCommand;
  const child = spawn(node, program === "rounds" ? [rounds, ...args] : args, {
    cwd,
    stdio: ["ignore", args[0] === "init" ? "ignore" : "inherit", "inherit"],
  });
  const afterStep = (signal: NodeJS.Signals): void => {
    child.once("exit", leave);
    // The terminal sends Ctrl-C to the child directly.
    if (signal !== "SIGINT") child.kill(signal);
  };
  process.once("SIGINT", afterStep).once("SIGTERM", afterStep);
  const [status] = await once(child, "exit");
  process.off("SIGINT", afterStep).off("SIGTERM", afterStep);
  return status;
}
