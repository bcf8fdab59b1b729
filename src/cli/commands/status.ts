import type { Command } from "commander";
import { teamStatus } from "../../api/queries/status.ts";
import { results } from "../../api/report/heads.ts";
import { looseRoleNotes } from "../../api/team/loose-roles.ts";
import { describeStray, filesWithoutRoom } from "../../store/rooms/stray-files.ts";
import { readView } from "../../store/view.ts";
import { findWorkspace } from "../../store/workspace.ts";
import { JSON_FLAG } from "../options.ts";
import { showSpend, showStatus } from "../show/status.ts";
import { report, warn } from "../terminal.ts";

export function register(program: Command): void {
  program
    .command("status")
    .description("what needs you, what you have got, and what each agent is doing")
    .option("--spend", "show the spend by agent, task and round")
    .option(...JSON_FLAG)
    .action(async (flags: { spend?: boolean; json?: boolean }) => {
      const workspace = findWorkspace();
      const view = readView(workspace);
      report(flags, { ...teamStatus(view), ...(await results(view)) }, flags.spend ? showSpend : showStatus);
      warn([...looseRoleNotes(workspace), ...filesWithoutRoom(workspace).map(describeStray)]);
    });
}
