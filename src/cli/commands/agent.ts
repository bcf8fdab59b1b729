import { relative } from "node:path";
import type { Command } from "commander";
import { addAgent } from "../../operations/agents.ts";
import { readSetup } from "../../workspace/setup.ts";
import { findWorkspace } from "../../workspace/workspace.ts";
import { JSON_FLAG, textOrInput } from "../options.ts";
import { table } from "../show/table.ts";
import { print, report } from "../terminal.ts";

type AddFlags = Partial<Record<"description" | "role" | "provider" | "command" | "model" | "effort", string>> &
  Partial<Record<"permissions" | "reportsTo", string>>;

export function register(program: Command): void {
  const agent = program.command("agent").description("add and list agents");

  agent
    .command("add")
    .description("add an agent to the team")
    .argument("<name>")
    .option("--description <text>", "what it does, in one line")
    .option("--role <text>", "its role, addressed to it, or - for standard input")
    .option("--provider <name>", "claude (the default), codex, gemini, copilot, command or manual")
    .option("--command <line>", "the shell line of a command agent")
    .option("--model <name>")
    .option("--effort <level>")
    .option("--permissions <level>", "read-only, edit (the default), auto, sandbox or bypass")
    .option("--reports-to <name>", "its lead")
    .action((name: string, { description, role, provider, command, model, effort, ...rest }: AddFlags) => {
      const workspace = findWorkspace();
      const settings = { description, provider: provider ?? (command && "command"), command, model, effort };
      const standing = { permissions: rest.permissions, reports_to: rest.reportsTo };
      const { folder } = addAgent(workspace, name, { ...settings, ...standing }, textOrInput(role));
      print(`Added ${folder}. Its role is in ${relative(process.cwd(), workspace.path("agents", folder, "role.md"))}.`);
    });

  agent
    .command("list")
    .description("list the agents")
    .option(...JSON_FLAG)
    .action((flags: { json?: boolean }) => {
      const agents = readSetup(findWorkspace()).agents.map(({ env: _secrets, text: _role, ...shown }) => shown);
      const rows = agents.map(({ name, status, provider, model, permissions, reports_to, description }) => [
        ...[name, status, [provider, model].filter(Boolean).join(" "), permissions],
        ...[reports_to ?? "-", description],
      ]);
      report(flags, { agents }, () =>
        table([["NAME", "STATUS", "PROVIDER", "PERMISSIONS", "LEAD", "DESCRIPTION"], ...rows]),
      );
    });
}
