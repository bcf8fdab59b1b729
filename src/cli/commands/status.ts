import type { Command } from "commander";
import { teamStatus } from "../../operations/look/status.ts";
import { readView } from "../../workspace/view.ts";
import { findWorkspace } from "../../workspace/workspace.ts";
import { JSON_FLAG } from "../options.ts";
import { showSpend, showStatus } from "../show/status.ts";
import { report } from "../terminal.ts";

export function register(program: Command): void {
  program
    .command("status")
    .description("what needs you, and what each agent is doing")
    .option("--spend", "show the spend by agent, task and round")
    .option(...JSON_FLAG)
    .action((flags: { spend?: boolean; json?: boolean }) =>
      report(flags, teamStatus(readView(findWorkspace())), flags.spend ? showSpend : showStatus),
    );
}
