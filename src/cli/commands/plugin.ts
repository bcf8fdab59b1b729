import type { Command } from "commander";
import { theUser } from "../../api/caller.ts";
import { shortPath } from "../../api/install/report.ts";
import { applyAddition, planAddition } from "../../api/plugins/add.ts";
import { type Listed, listPlugins } from "../../api/plugins/list.ts";
import { removePlugin } from "../../api/plugins/remove.ts";
import { runPluginCommand } from "../../api/plugins/run-command.ts";
import { fetchCandidates } from "../../api/plugins/source.ts";
import { type Lines, toned } from "../../api/text/lines.ts";
import { EXIT, Failure } from "../../core/protocol/failure.ts";
import { oneLine } from "../../core/protocol/text/plain-text.ts";
import { findWorkspace, workspaceIfAny } from "../../store/workspace.ts";
import { JSON_FLAG, TRUST_FLAG } from "../options.ts";
import { confirm, onTerminal } from "../prompt.ts";
import { showChanges } from "../show/changes.ts";
import { print, report } from "../terminal.ts";

export function register(program: Command): void {
  const plugin = program.command("plugin").description("add, list, remove and run plugins");
  plugin
    .command("add")
    .description("install plugins, or bring their new versions")
    .argument("<plugins...>", "built-in names, folders, or git URLs with an optional #ref")
    .option("--repo <url>", "a repository or folder of plugins, in which names are looked up first")
    .option("-y, --yes", "confirm the commands that they would run")
    .action(add);
  plugin
    .command("list")
    .description("list the installed plugins and the built-in ones")
    .option(...JSON_FLAG)
    .action((flags: { json?: boolean }) =>
      report(flags, { plugins: listPlugins(workspaceIfAny()) }, ({ plugins }) => plugins.flatMap(showPlugin)),
    );
  plugin
    .command("remove")
    .description("remove a plugin; its secrets and the files that you edited stay")
    .argument("<plugin>")
    .action(remove);
  plugin
    .command("run")
    .description("run one of a plugin's commands")
    .option(...TRUST_FLAG)
    .argument("<plugin>")
    .argument("<command>")
    .argument("[arguments...]")
    .passThroughOptions()
    .action(async (plugin: string, command: string, args: string[], { yes }: { yes?: boolean }) => {
      const confirm = (powers: string[]) => confirmPowers("This workspace came from elsewhere, and", powers, yes);
      process.exitCode = await runPluginCommand(findWorkspace(), { plugin, command, args, confirm });
    });
}

async function add(named: string[], { repo, yes }: { repo?: string; yes?: boolean }): Promise<void> {
  const workspace = findWorkspace();
  theUser(workspace, "add a plugin");
  const candidates = await fetchCandidates(named, repo);
  await confirmPowers("Once added, this", planAddition(workspace, candidates).powers, yes);
  // Plan again, as files may have been edited while the prompt was open.
  const addition = planAddition(workspace, candidates);
  const secrets = applyAddition(addition);
  print([
    ...showChanges(addition.update.changes),
    `Added ${candidates.map(({ manifest }) => manifest.name).join(", ")}.`,
    ...secrets.map((file) => `Fill in ${shortPath(file)}. Git ignores it.`),
  ]);
}

function remove(name: string): void {
  const workspace = findWorkspace();
  theUser(workspace, "remove a plugin");
  const { changes, secrets, manifestCopy } = removePlugin(workspace, name);
  print([
    ...showChanges(changes),
    manifestCopy && `  keep    ${shortPath(manifestCopy)} (your plugin.yaml, renamed so that nothing of it runs)`,
    ...secrets.map((file) => `  keep    ${shortPath(file)} (you filled it in)`),
    `Removed ${name}.`,
  ]);
}

async function confirmPowers(subject: string, powers: string[], yes?: boolean): Promise<void> {
  if (powers.length === 0) return;
  const list = `${subject} would run or allow these with your rights:\n${powers.map((power) => `  ${oneLine(power)}`).join("\n")}`;
  if (yes) return print(list);
  if (!onTerminal()) throw new Failure(`${list}\nTo confirm them, run again with --yes.`, EXIT.waiting);
  if (!(await confirm(`${list}\nGo on?`))) throw new Failure("Nothing was changed.", EXIT.waiting);
}

function showPlugin(plugin: Listed): Lines {
  if (plugin.state === "broken") return [toned("bad", `${plugin.name} (cannot be read)`), `  ${plugin.fault}`];
  const { name, version, source, state, description, hooks, commands } = plugin;
  const heading = toned("strong", oneLine(`${name} ${version ?? ""} (${state}, ${source})`));
  const about = description !== "" && `  ${oneLine(description)}`;
  if (state === "available") return [heading, about, `  rounds plugin add ${name}`];
  return [
    heading,
    about,
    hooks.length > 0 && `  hooks: ${[...new Set(hooks.flatMap(({ on }) => on))].join(", ")}`,
    ...Object.entries(commands).map(
      ([command, { description }]) =>
        `  ${oneLine(`rounds plugin run ${name} ${command}${description && `: ${description}`}`)}`,
    ),
  ];
}
