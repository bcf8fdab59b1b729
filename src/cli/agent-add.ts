import { relative } from "node:path";
import { type Command, Option } from "commander";
import { addAgents, type Recruit, recruitFor, widerPowers } from "../api/team/agents.ts";
import { type Import, importRoles } from "../api/team/import-roles.ts";
import { EXIT, Failure } from "../core/protocol/failure.ts";
import { readName } from "../core/protocol/names.ts";
import { SHELL_PROVIDER } from "../core/protocol/settings/abilities.ts";
import { readRole } from "../core/protocol/settings/read-role.ts";
import { counted } from "../core/protocol/text/amounts.ts";
import { firstFew } from "../core/protocol/text/first-few.ts";
import { oneLine } from "../core/protocol/text/plain-text.ts";
import { findWorkspace } from "../store/workspace.ts";
import { listFolder } from "../system/files/files.ts";
import { textOrInput } from "./options.ts";
import { confirm, onTerminal } from "./prompt.ts";
import { print, warn } from "./terminal.ts";

type Flags = Partial<Record<"description" | "role" | "provider" | "command" | "model" | "effort", string>> &
  Partial<Record<"permissions" | "reportsTo" | "preset" | "from", string>> & { yes?: boolean };

export function registerAdd(agent: Command): void {
  agent
    .command("add")
    .description("add an agent, or a whole team from a folder of role files")
    .argument("[name]")
    .option("--preset <name>", "a ready-made role (default: the preset of the agent's name, if there is one)")
    .addOption(new Option("--from <path>", "a Markdown role file, or a folder of them").conflicts(["preset", "role"]))
    .option("--description <text>", "what it does, in one line")
    .option("--role <text>", "its role, addressed to it, or - for standard input")
    .option("--provider <name>", "claude (the default), codex, gemini, copilot, command or manual")
    .option("--command <line>", "the shell line of a command agent")
    .option("--model <name>", "as the provider's CLI names it")
    .option("--effort <level>", "how hard the model thinks, such as low or high")
    .option("--permissions <level>", "read-only, edit, sandbox (the default, where it works), auto or bypass")
    .option("--reports-to <name>", "its lead")
    .option("-y, --yes", "confirm the commands and wider permissions that a role file asks for")
    .action(add);
}

async function add(given: string | undefined, flags: Flags): Promise<void> {
  const workspace = findWorkspace();
  const { description, command, model, effort, permissions, reportsTo, preset, from } = flags;
  const provider = flags.provider ?? (command && SHELL_PROVIDER);
  const settings = {
    description,
    provider,
    command,
    model,
    effort,
    permissions,
    reports_to: reportsTo && readName(reportsTo),
  };
  const name = given ?? preset;
  if (name === undefined && !from)
    throw new Failure(
      "Name the agent, as in: rounds agent add reviewer. Or add a team with --from FOLDER.",
      EXIT.usage,
    );

  const team = listFolder(workspace.path("agents")).map((entry) => readName(entry.name));
  const imported = from ? importRoles(from, { settings, name: given, team }) : undefined;
  const recruits = imported?.recruits ?? [recruitFor(workspace, name ?? "", settings, textOrInput(flags.role), preset)];
  if (!flags.yes) await confirmPowers(recruits, flags);
  for (const { folder, permissions } of addAgents(workspace, recruits)) {
    const used = recruits.find((recruit) => readName(recruit.name) === folder)?.preset;
    const facts = [used && `the preset ${used}`, permissions === "read-only" && permissions].filter(Boolean).join(", ");
    const path = relative(process.cwd(), workspace.path("agents", folder, "role.md"));
    print(`Added ${folder}${facts && ` (${facts})`}. Its role is in ${path}.`);
  }
  if (imported) reportImport(imported);
}

/** Prints what was renamed, left out or refused in an import. */
function reportImport({ recruits, passedOver, faults }: Import): void {
  const keys = [...new Set(recruits.flatMap(({ leftOut }) => leftOut))];
  const few = (items: string[]): string => firstFew(items, 20, (item) => item).join(", ");
  warn([
    ...recruits.flatMap(({ name, renamedFrom, path }) =>
      renamedFrom ? oneLine(`${path}: "${renamedFrom}" is named ${name} here.`) : [],
    ),
    ...(keys.length > 0 ? [`Left out, as a role has no such setting or value: ${few(keys)}.`] : []),
    ...(passedOver.length > 0 ? [`Not agent files, and passed over: ${few(passedOver)}.`] : []),
  ]);
  if (faults.length > 0)
    throw new Failure(`${counted(faults.length, "file")} could not be added:\n${faults.join("\n")}`);
}

/** Imported files are untrusted, so their commands and permissions need confirming. Command-line options do not. */
async function confirmPowers(recruits: Recruit[], { command, permissions }: Flags): Promise<void> {
  const typed = (power: string): boolean =>
    (!!command && power.startsWith("command:")) || (!!permissions && power.startsWith("permissions:"));
  const powers = recruits.flatMap(({ name, file }) =>
    widerPowers(readRole(file, name))
      .filter((power) => !typed(power))
      .map((power) => `  ${name} ${power}`),
  );
  if (powers.length === 0) return;
  const list = `The role files ask for these, with your rights:\n${powers.join("\n")}`;
  if (onTerminal() && (await confirm(`${list}\nGo on?`))) return;
  throw new Failure(`${onTerminal() ? "" : `${list}\n`}Nobody was added. To confirm them, add --yes.`, EXIT.waiting);
}
