import { Command } from "commander";
import { plainText } from "../core/protocol/text/plain-text.ts";
import { version } from "../installation.ts";
import { guardPlugins } from "./plugin-guard.ts";

type Load = () => Promise<{ register(program: Command): void }>;

/** The commands by their heading in the help. Each key names those that one module registers. */
const COMMANDS: Record<string, Record<string, Load>> = {
  "Set up:": {
    init: () => import("./commands/init.ts"),
    demo: () => import("./commands/demo.ts"),
    doctor: () => import("./commands/doctor.ts"),
    config: () => import("./commands/config.ts"),
    agent: () => import("./commands/agent.ts"),
    workflow: () => import("./commands/workflow.ts"),
    plugin: () => import("./commands/plugin.ts"),
  },
  "Run the team:": {
    run: () => import("./commands/run.ts"),
    lead: () => import("./commands/lead.ts"),
    step: () => import("./commands/step.ts"),
    bot: () => import("./commands/bot.ts"),
    worker: () => import("./commands/worker.ts"),
    task: () => import("./commands/task.ts"),
  },
  "Look:": {
    status: () => import("./commands/status.ts"),
    report: () => import("./commands/report.ts"),
    "board diff": () => import("./commands/board.ts"),
    log: () => import("./commands/log.ts"),
    ui: () => import("./commands/ui.ts"),
  },
  "Decide and steer:": {
    "approve reject answer": () => import("./commands/respond.ts"),
    "tell stop cancel": () => import("./commands/steer.ts"),
    allow: () => import("./commands/allow.ts"),
    memory: () => import("./commands/memory.ts"),
    revise: () => import("./commands/revise.ts"),
    undo: () => import("./commands/undo.ts"),
    land: () => import("./commands/land.ts"),
  },
  "Take a turn by hand:": {
    turn: () => import("./commands/turn.ts"),
    brief: () => import("./commands/brief.ts"),
    inbox: () => import("./commands/inbox.ts"),
    send: () => import("./commands/send.ts"),
    "end-turn": () => import("./commands/end-turn.ts"),
    mcp: () => import("./commands/mcp.ts"),
  },
  "Maintain:": {
    verify: () => import("./commands/verify.ts"),
    journal: () => import("./commands/journal.ts"),
    update: () => import("./commands/update.ts"),
    uninstall: () => import("./commands/uninstall.ts"),
    completion: () => import("./commands/completion.ts"),
  },
};

export const commandIn = (args: string[]): string | undefined =>
  args.find((arg, n) => !arg.startsWith("-") && args[n - 1] !== "--workspace");

/** Loads only the named command, to keep start-up fast. For an unknown name, it loads them all. */
export async function programFor(name = ""): Promise<Command> {
  const program = new Command("rounds")
    .description("Runs a standing team of coding agents.")
    .version(version, "--version")
    .enablePositionalOptions()
    .exitOverride()
    .hook("preAction", guardPlugins)
    .showHelpAfterError("(add --help for the usage)")
    .configureHelp({
      subcommandTerm: (command) => `${command.name()} ${command.usage().replace("[options]", "").trim()}`.trim(),
    })
    .configureOutput({ outputError: (text, write) => write(plainText(text)) });

  const all = Object.entries(COMMANDS).flatMap(([heading, modules]) =>
    Object.entries(modules).map(([names, load]) => ({ heading, names: names.split(" "), load })),
  );
  const named = all.filter(({ names }) => names.includes(name));
  for (const { heading, load } of named.length > 0 ? named : all)
    (await load()).register(program.commandsGroup(heading));
  addHelpCommand(program.commandsGroup("Help:"));
  addWorkspaceOption(program);
  return program;
}

/** Commander's own stops at the first word, so that `help task add` would describe `task`. */
function addHelpCommand(program: Command): void {
  program
    .helpCommand(false)
    .command("help")
    .description("explain a command and its options")
    .argument("[command...]")
    .action((names: string[]) => {
      let command = program;
      for (const name of names) {
        const inner = command.commands.find((inner) => inner.name() === name);
        command = inner ?? command.error(`error: unknown command '${name}'`);
      }
      command.help();
    });
}

function addWorkspaceOption(command: Command): void {
  command.option("--workspace <folder>", "the workspace to use (default: the nearest, or $ROUNDS_WORKSPACE)");
  command.on("option:workspace", (folder: string) => {
    process.env.ROUNDS_WORKSPACE = folder;
  });
  command.commands.forEach(addWorkspaceOption);
}
