import type { Command } from "commander";
import { hostOf, talkToLead } from "../../operations/by-hand/lead.ts";
import { teamStatus } from "../../operations/look/status.ts";
import { detach } from "../../operations/run/detach.ts";
import { manager } from "../../operations/team/agents.ts";
import { plainText } from "../../protocol/text/plain-text.ts";
import { liveRun } from "../../workspace/lock/lock.ts";
import { readSetup } from "../../workspace/setup.ts";
import { readView } from "../../workspace/view.ts";
import { findWorkspace } from "../../workspace/workspace.ts";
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
      const host = hostOf(readSetup(workspace), name);
      const talk = talkToLead(workspace, host, flags.continue ?? false);
      if (flags.run) await detach(workspace, { lingerOn: ["finished", "waiting"] }, onTerminal() ? confirm : undefined);
      try {
        process.exitCode = await talk(plainText(render(showStatus(teamStatus(readView(workspace))))));
      } finally {
        if (liveRun(workspace)) print("The run goes on in the background. End it with: rounds stop");
      }
    });
}
