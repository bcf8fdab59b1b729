import { spawnSync } from "node:child_process";
import type { Command } from "commander";
import { roundsCommand } from "../../installation.ts";
import { makeDemoProject } from "../../operations/demo/project.ts";
import { EXIT, Failure } from "../../protocol/failure.ts";
import { shellWords } from "../../providers/shell-words.ts";
import { print, toned } from "../terminal.ts";

const SCRIPTED = ["--command", "node scripted-agent.js"];

const STEPS = [
  ["rounds", "init", "--yes"],
  ["rounds", "agent", "add", "alice", ...SCRIPTED],
  ["rounds", "agent", "add", "bob", "--reports-to", "alice", ...SCRIPTED],
  ["rounds", "run", "Chart the words of a text", "--parallel", "2"],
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
    .action(async () => {
      const { project, env } = await makeDemoProject();
      print(
        "The two agents of this demo are scripted, and no model is called. The engine, the checks and git are real.",
      );
      for (const words of STEPS) {
        print(["", toned("strong", `$ ${shellWords(words)}`)]);
        const [program, ...args] = words;
        const [node, rounds] = roundsCommand;
        const { status } = spawnSync(node, program === "rounds" ? [rounds, ...args] : args, {
          cwd: project,
          env: { ...process.env, ...env },
          stdio: ["ignore", args[0] === "init" ? "ignore" : "inherit", "inherit"],
        });
        if (status !== 0) throw new Failure(`The demo stopped there. Its folder is ${project}.`, status ?? EXIT.error);
      }
      print(["", `The project is in ${project}. Try \`rounds log\` or \`rounds diff 2\` there.`, "", REAL_TEAM]);
    });
}
