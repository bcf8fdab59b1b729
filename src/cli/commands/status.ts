import type { Command } from "commander";
import { teamStatus } from "../../api/queries/status.ts";
import { looseRoleNotes } from "../../api/team/loose-roles.ts";
import { readView } from "../../store/view.ts";
import { findWorkspace } from "../../store/workspace.ts";
import { JSON_FLAG } from "../options.ts";
import { showSpend, showStatus } from "../show/status.ts";
import { report, warn } from "../terminal.ts";

export function register(program: Command): void {
  program
    .command("status")
    .description("what needs you, and what each agent is doing")
    .option("--spend", "show the spend by agent, task and round")
    .option(...JSON_FLAG)
    .action((flags: { spend?: boolean; json?: boolean }) => {
      const workspace = findWorkspace();
      report(flags, teamStatus(readView(workspace)), flags.spend ? showSpend : showStatus);
      warn(looseRoleNotes(workspace));
    });
}
