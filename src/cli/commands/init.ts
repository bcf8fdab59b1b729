import { type Command, Option } from "commander";
import { type InitOptions, initWorkspace } from "../../api/install/init.ts";
import { describeInit } from "../../api/install/report.ts";
import { confirm, onTerminal } from "../prompt.ts";
import { print } from "../terminal.ts";

export function register(program: Command): void {
  program
    .command("init")
    .description("create a workspace in this project, or complete the one that is there")
    .option("--dest <folder>", "the workspace's folder (default: system-agents)")
    .option("--private", "keep the workspace and its skills out of git")
    .option("-y, --yes", "accept the proposed checks, setup and permissions")
    .option("--force", "put edited template files and skills back, keeping a copy of each")
    .addOption(
      new Option("--skills-global <mode>", "also install the skills in your home folder").choices([
        "backup",
        "overwrite",
        "skip-existing",
        "off",
      ]),
    )
    .action(async (flags: Omit<InitOptions, "cwd">) => {
      const asks = onTerminal() ? (question: string) => confirm(question, "yes") : undefined;
      const dest = flags.dest ?? process.env.ROUNDS_WORKSPACE;
      print(describeInit(await initWorkspace({ ...flags, dest, cwd: process.cwd(), confirm: asks })));
    });
}
