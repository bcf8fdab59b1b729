import type { Command } from "commander";
import { toned } from "../../api/text/lines.ts";
import { describeChecks, describeStage } from "../../core/board/proposal-text.ts";
import { EXIT } from "../../core/protocol/failure.ts";
import { ALL_CHECKS, rolesOf, stagesBefore } from "../../core/protocol/settings/workflow.ts";
import { entriesOf, entryNamed, tried, workflowIn } from "../../store/catalogue.ts";
import { loadSettings } from "../../store/settings.ts";
import { workspaceIfAny } from "../../store/workspace.ts";
import { JSON_FLAG } from "../options.ts";
import { indented, table } from "../show/table.ts";
import { report } from "../terminal.ts";

type Flags = { json?: boolean };

export function register(program: Command): void {
  const workflow = program.command("workflow").description("list the workflows, or explain one");
  workflow
    .command("list", { isDefault: true })
    .description("list the workflows, and check their files")
    .option(...JSON_FLAG)
    .action(list);
  workflow
    .command("show")
    .description("explain a workflow, and start nothing")
    .argument("<name>")
    .option(...JSON_FLAG)
    .action(show);
}

function list(flags: Flags): void {
  const workflows = entriesOf(workspaceIfAny(), "workflow").map((entry) => {
    const { name } = entry;
    const read = tried(entry, workflowIn);
    if (typeof read === "string") return { name, fault: read };
    return { name, description: read.description, stages: read.stages.map(({ id }) => id), roles: rolesOf(read) };
  });
  report(flags, { workflows }, () => [
    ...table(workflows.map(({ name, description, fault }) => [name, fault ?? description])),
    "",
    'Explain one with: rounds workflow show NAME. Start one with: rounds run "a goal" --workflow NAME',
  ]);
  if (workflows.some(({ fault }) => fault)) process.exitCode = EXIT.error;
}

function show(given: string, flags: Flags): void {
  const workspace = workspaceIfAny();
  const entry = entryNamed(workspace, "workflow", given);
  const workflow = workflowIn(entry);
  const { description, isolate, parallel, artifacts } = workflow;
  const settings = workspace && loadSettings(workspace);
  const presets = entriesOf(workspace, "preset").map(({ name }) => name);
  const roles = rolesOf(workflow).map((name) => {
    const status = settings?.agents.find((agent) => agent.name === name)?.status;
    return { name, status: status ?? (presets.includes(name) ? "preset" : "missing") };
  });
  const statusText: Record<string, string> = {
    active: "on the team",
    preset: "will be proposed from its preset",
    missing: "has no agent and no preset",
  };
  const stages = workflow.stages.map((stage) => ({ ...stage, after: stagesBefore(workflow, stage) }));
  const checks = Object.keys(settings?.config.checks ?? {});

  report(flags, { name: entry.name, ...workflow, stages, roles }, () => [
    toned("strong", `${entry.name}: ${description}`),
    isolate && "It works on a branch. Nothing reaches yours until you run rounds land.",
    isolate === false && "It works in the project's folder.",
    !!parallel && `It takes up to ${parallel} turns at a time.`,
    artifacts && `Its documents go to ${artifacts}, or the folder given with --artifacts.`,
    stages.some(({ gates }) => gates?.includes(ALL_CHECKS)) && describeChecks(checks),
    "",
    toned("strong", "Stages"),
    ...workflow.stages.flatMap((stage) => [
      `  ${stage.id}: ${describeStage(stage)}`,
      stage.instructions && toned("faint", indented(stage.instructions, "      ")),
    ]),
    "",
    toned("strong", "Roles"),
    ...table(
      roles.map(({ name, status }) => [name, statusText[status] ?? status]),
      "  ",
    ),
    "",
    `Start it with: rounds run "a goal" --workflow ${entry.name}`,
  ]);
}
