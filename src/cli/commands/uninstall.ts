import type { Command } from "commander";
import { shortPath } from "../../api/install/report.ts";
import { type Uninstalled, uninstall } from "../../api/install/uninstall.ts";
import type { Lines } from "../../api/text/lines.ts";
import { counted } from "../../core/protocol/text/amounts.ts";
import { shellWords } from "../../core/protocol/text/shell-words.ts";
import { packageRoot } from "../../installation.ts";
import { findWorkspace } from "../../store/workspace.ts";
import { JSON_FLAG } from "../options.ts";
import { changeRecord, showChanges } from "../show/changes.ts";
import { report } from "../terminal.ts";

export function register(program: Command): void {
  program
    .command("uninstall")
    .description("stop the run and remove the installed skills, worktrees and snapshots; work and history stay")
    .option("--dry-run", "only list what would go and what would stay")
    .option(...JSON_FLAG)
    .action(async (flags: { dryRun?: boolean; json?: boolean }) => {
      const workspace = findWorkspace();
      const done = await uninstall(workspace, flags);
      const record = { ...done, skills: done.skills.map(changeRecord), dryRun: !!flags.dryRun };
      report(flags, record, () => show(done, workspace.root, !!flags.dryRun));
    });
}

function show({ run, skills, removed, refs, kept }: Uninstalled, root: string, dryRun: boolean): Lines {
  const prefix = /^(.*)\/lib\/node_modules\/rounds$/.exec(packageRoot)?.[1];
  return [
    run !== undefined && `  stop    the run (process ${run})`,
    ...showChanges(skills),
    ...removed.map((what) => `  remove  ${what}`),
    refs.length > 0 && `  remove  ${counted(refs.length, "snapshot")}, which rounds undo needs`,
    ...kept.map(({ what, why }) => `  keep    ${what} (${why})`),
    `  keep    ${shortPath(root)} (the team, its messages, the board and the journal)`,
    dryRun ? "Nothing was changed. To do this: rounds uninstall" : "Done. `rounds init` puts the skills back.",
    !dryRun &&
      prefix &&
      `To remove the command too: ${shellWords(["npm", "uninstall", "--global", "--prefix", prefix, "rounds"])}`,
  ];
}
