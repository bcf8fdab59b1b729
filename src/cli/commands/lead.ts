import type { Command } from "commander";
import { hostOf, leadSession } from "../../api/by-hand/lead.ts";
import { teamStatus } from "../../api/queries/status.ts";
import { results } from "../../api/report/heads.ts";
import { detach } from "../../api/run/detach.ts";
import { manager } from "../../api/team/agents.ts";
import { plainText } from "../../core/protocol/text/plain-text.ts";
import { liveRun } from "../../store/lock/lock.ts";
import { loadSettings } from "../../store/settings.ts";
import { readView } from "../../store/view.ts";
import { findWorkspace } from "../../store/workspace.ts";
import { confirm, onTerminal } from "../prompt.ts";
import { showStatus } from "../show/status.ts";
import { print, render } from "../terminal.ts";

export function register(program: Command): void {
  program
    .command("lead")
    .description("run the team by talking to its lead, while rounds go on in the background")
    .argument("[name]", "the agent to talk to (default: the lead, or the recruiter if there is none)")
    .option("-c, --continue", "go on with the last conversation")
    .option("--no-run", "start no run in the background")
    .action(async (name: string | undefined, flags: { continue?: boolean; run: boolean }) => {
      const workspace = findWorkspace();
      manager(workspace, "open a lead's session");
      const host = hostOf(loadSettings(workspace), name);
      const openSession = leadSession(workspace, host, flags.continue ?? false);
      if (flags.run) await detach(workspace, { lingerOn: ["finished", "waiting"] }, onTerminal() ? confirm : undefined);
      try {
        const view = readView(workspace);
        process.exitCode = await openSession(
          plainText(render(showStatus({ ...teamStatus(view), ...(await results(view)) }))),
        );
      } finally {
        if (liveRun(workspace)) print("The run goes on in the background. End it with: rounds stop");
      }
    });
}
