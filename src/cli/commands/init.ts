import { createInterface } from "node:readline/promises";
import { type Command, Option } from "commander";

export function registerInit(program: Command): void {
  program
    .command("init")
    .description("create a workspace in this project, or complete the one that is there")
    .option("--dest <folder>", "the workspace's folder (default: system-agents)")
    .option("--private", "keep the workspace and its skills out of git")
    .option("-y, --yes", "accept the proposed check and permissions")
    .option("--force", "put edited template files and skills back, keeping a copy of each")
    .addOption(
      new Option("--skills-global <mode>", "also install the skills in your home folder").choices([
        "backup",
        "overwrite",
        "skip-existing",
        "off",
      ]),
    )
    .action(async (flags) => {
      const { initWorkspace } = await import("../../operations/install/init.ts");
      const { describeInit } = await import("../../operations/install/report.ts");
      const onTerminal = process.stdin.isTTY && process.stdout.isTTY;
      console.log(
        describeInit(await initWorkspace({ ...flags, cwd: process.cwd(), confirm: onTerminal ? confirm : undefined })),
      );
    });
}

async function confirm(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  try {
    return /^(y|yes|)$/i.test((await terminal.question(`${question} [Y/n] `)).trim());
  } finally {
    terminal.close();
  }
}
