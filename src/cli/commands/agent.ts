import { relative } from "node:path";
import { type Command, Option } from "commander";
import { memberNamed } from "../../api/team/agents.ts";
import { addBuiltInAgent } from "../../api/team/built-in-agents.ts";
import { cloneAgent, forkAgent, resetAgent, setAgentStatus } from "../../api/team/lifecycle.ts";
import { looseRoleNotes } from "../../api/team/loose-roles.ts";
import { type Home, removeAgent } from "../../api/team/remove-agent.ts";
import { EXIT, Failure } from "../../core/protocol/failure.ts";
import { reviewersIn } from "../../core/protocol/gate.ts";
import { isFinished } from "../../core/protocol/task.ts";
import { entriesOf, roleIn, tried } from "../../store/catalogue.ts";
import { loadSettings } from "../../store/settings.ts";
import { readView } from "../../store/view.ts";
import { findWorkspace } from "../../store/workspace.ts";
import { permissionsOf } from "../../turns/permissions.ts";
import { registerAdd } from "../agent-add.ts";
import { JSON_FLAG } from "../options.ts";
import { confirm, onTerminal } from "../prompt.ts";
import { table } from "../show/table.ts";
import { print, report, warn } from "../terminal.ts";

export function register(program: Command): void {
  const agent = program.command("agent").description("add, list, bench, wake, remove, reset, clone or fork agents");
  const verb = (name: string, description: string): Command =>
    agent.command(name).description(description).argument("<name>");

  registerAdd(agent);
  agent
    .command("list")
    .description("list the agents")
    .option(...JSON_FLAG)
    .action(list);
  agent
    .command("presets")
    .description("list the ready-made roles")
    .option(...JSON_FLAG)
    .action(presets);
  verb("bench", "give an agent no turns for now").action(bench);
  verb("wake", "bring back an agent that was benched or removed").action((name: string) => {
    if (addBuiltInAgent(findWorkspace(), name)) return print(`${name} has joined the team.`);
    const was = setAgentStatus(findWorkspace(), name, "active");
    print(was.status === "active" ? `${was.name} is active already.` : `${was.name} is back.`);
  });
  verb("remove", "take an agent off the team, and keep its folder")
    .addOption(new Option("--to <name>", "who takes over its tasks and reviews").conflicts(["unassign", "cancel"]))
    .addOption(new Option("--unassign", "leave its tasks for whoever claims them").conflicts("cancel"))
    .option("--cancel", "cancel its tasks")
    .action(remove);
  verb("reset", "make an agent forget its conversation and checkpoint").option("-y, --yes", "do not ask").action(reset);
  verb("clone", "add an agent with the same role")
    .argument("<new-name>")
    .action((name: string, copy: string) =>
      print(`Added ${cloneAgent(findWorkspace(), name, copy).name}, with ${name}'s role.`),
    );
  verb("fork", "add an agent with the same role and a copy of the conversation")
    .argument("<new-name>")
    .action((name: string, copy: string) =>
      print(
        `Added ${forkAgent(findWorkspace(), name, copy).name}. Its first turn goes on from ${name}'s conversation.`,
      ),
    );
}

function list(flags: { json?: boolean }): void {
  const workspace = findWorkspace();
  const { config, agents: roles } = loadSettings(workspace);
  const agents = roles.map(({ env: _secrets, text: _role, ...shown }) => ({
    ...shown,
    permissions: permissionsOf(shown, config),
  }));
  const rows = agents.map(({ name, status, provider, model, permissions, reports_to, description }) => [
    ...[name, status, [provider, model].filter(Boolean).join(" "), permissions],
    ...[reports_to ?? "-", description],
  ]);
  report(flags, { agents }, () =>
    table([["NAME", "STATUS", "PROVIDER", "PERMISSIONS", "LEAD", "DESCRIPTION"], ...rows]),
  );
  warn(looseRoleNotes(workspace));
}

function presets(flags: { json?: boolean }): void {
  const found = entriesOf(findWorkspace(), "preset").map((entry) => {
    const role = tried(entry, roleIn);
    const { name } = entry;
    return typeof role === "string"
      ? { name, fault: role }
      : { name, permissions: role.permissions, description: role.description };
  });
  const rows = found.map(({ name, permissions = "-", description, fault }) => [
    name,
    permissions,
    fault ?? description,
  ]);
  report(flags, { presets: found }, () => table([["NAME", "PERMISSIONS", "DESCRIPTION"], ...rows]));
}

function bench(given: string): void {
  const workspace = findWorkspace();
  const { name } = setAgentStatus(workspace, given, "benched");
  const waiting = [...readView(workspace).state.tasks.values()]
    .filter(
      ({ status, assignee, gates }) => !isFinished(status) && (assignee === name || reviewersIn(gates).includes(name)),
    )
    .map(({ id }) => id);
  print([
    `${name} is benched. Bring it back with: rounds agent wake ${name}`,
    waiting.length > 0 && `These cannot finish without it: ${waiting.join(", ")}`,
  ]);
}

async function remove(name: string, flags: { to?: string; unassign?: boolean; cancel?: boolean }): Promise<void> {
  const workspace = findWorkspace();
  const { to, unassign, cancel } = flags;
  const home: Home | undefined = to
    ? { kind: "agent", name: to }
    : unassign
      ? { kind: "nobody" }
      : cancel
        ? { kind: "cancel" }
        : undefined;
  const { folder, tasks, reports, lead } = await removeAgent(workspace, name, home);
  print([
    `${folder} has left the team. Its folder stays in ${relative(process.cwd(), workspace.path("agents", folder))}.`,
    tasks.length > 0 && `${to ? `Now with ${to}` : cancel ? "Cancelled" : "Unassigned"}: ${tasks.join(", ")}`,
    reports.length > 0 && `Now reporting to ${lead ?? "you"}: ${reports.join(", ")}`,
  ]);
}

async function reset(given: string, { yes }: { yes?: boolean }): Promise<void> {
  const workspace = findWorkspace();
  const { name } = memberNamed(loadSettings(workspace), given);
  const warning = `${name} would lose its conversation and its checkpoint. Its role, know-how and tasks stay.`;
  if (!yes && !onTerminal()) throw new Failure(`${warning} To confirm, add --yes.`, EXIT.usage);
  if (!yes && !(await confirm(`${warning} Go on?`))) return print("Nothing was changed.");
  const kept = resetAgent(workspace, name);
  print([`${name} starts its next turn afresh.`, kept && `The old checkpoint is in ${relative(process.cwd(), kept)}.`]);
}
