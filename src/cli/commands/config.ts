import type { Command } from "commander";
import { theUser } from "../../api/caller.ts";
import { act } from "../../api/messages/act.ts";
import { respond } from "../../api/messages/verbs.ts";
import { manager } from "../../api/team/agents.ts";
import { EXIT, Failure } from "../../core/protocol/failure.ts";
import { USER } from "../../core/protocol/message/message.ts";
import { findWorkspace } from "../../store/workspace.ts";
import { fieldsSet } from "../options.ts";
import { confirm, onTerminal } from "../prompt.ts";
import { printActed } from "../show/acted.ts";
import { print } from "../terminal.ts";

export function register(program: Command): void {
  program
    .command("config")
    .description("change the checks, gates and other settings, with the user's consent")
    .command("set")
    .description("propose new values for bot/config.yaml, and write them once the user agrees")
    .argument("<key=value...>", "such as checks.test='npm test' goal_gates=review:reviewer")
    .option("--reason <text>", "why, for the user")
    .option("-y, --yes", "do not ask; only the user can")
    .action(set);
}

async function set(pairs: string[], { reason, yes }: { reason?: string; yes?: boolean }): Promise<void> {
  const workspace = findWorkspace();
  const caller = yes ? theUser(workspace, "change the config unasked") : manager(workspace, "change the config");
  const proposal = { config: fieldsSet(pairs, "The setting") };
  const { events } = await act(workspace, caller, { type: "request", subject: "New settings", body: reason, proposal });
  const { id, body } = events.find((event) => event.kind === "request-opened")?.request ?? {};
  if (!id) throw new Failure("It is posted, and the run has yet to take it. See: rounds status", EXIT.waiting);
  print(body ?? "");
  if (!yes && !(caller.name === USER && onTerminal()))
    return print(`Nothing changes until the user runs: rounds approve ${id}`);
  const agreed = yes || (await confirm("Write these to bot/config.yaml?", "yes"));
  printActed(await respond(workspace, agreed ? "approve" : "reject", id));
}
