import { join } from "node:path";
import type { Command } from "commander";
import { theUser } from "../../api/caller.ts";
import type { Change } from "../../api/install/changes.ts";
import { applyFileUpdate } from "../../api/install/file-update.ts";
import { shortPath } from "../../api/install/report.ts";
import { diffOf, planUpdate } from "../../api/install/update.ts";
import type { Lines } from "../../api/text/lines.ts";
import { counted } from "../../core/protocol/text/amounts.ts";
import { version } from "../../installation.ts";
import { findWorkspace } from "../../store/workspace.ts";
import { JSON_FLAG } from "../options.ts";
import { changeRecord, showChanges } from "../show/changes.ts";
import { showDiff } from "../show/diff.ts";
import { report } from "../terminal.ts";

export function register(program: Command): void {
  program
    .command("update")
    .description("show what this version of rounds would change in the workspace's template files and skills")
    .option("--apply", "make the changes; files that you edited are kept")
    .option(...JSON_FLAG)
    .action((flags: { apply?: boolean; json?: boolean }) => {
      const workspace = findWorkspace();
      if (flags.apply) theUser(workspace, "update the workspace");
      const update = planUpdate(workspace);
      if (flags.apply) applyFileUpdate(update);
      const changes = update.changes.map((change) => ({ ...changeRecord(change), diff: diffOf(change) }));
      report(flags, { version, applied: !!flags.apply, changes }, () => showUpdate(update.changes, !!flags.apply));
    });
}

function showUpdate(changes: Change[], applied: boolean): Lines {
  const due = changes.filter(({ kind }) => kind !== "keep");
  if (due.length === 0) return [...showChanges(changes), `The workspace is up to date with rounds ${version}.`];
  const conflicts = due.filter(({ kind }) => kind === "conflict").length;
  if (!applied) {
    return [
      ...showDiffs(due),
      ...showChanges(changes),
      `Nothing was changed. To make ${due.length === 1 ? "this change" : "these changes"}: rounds update --apply`,
    ];
  }
  return [
    ...showChanges(changes),
    `Updated the workspace to rounds ${version}.`,
    conflicts > 0 &&
      `Beside ${counted(conflicts, "file")} that you edited lies a .new version. Take from it what you want, and delete it.`,
  ];
}

/** An installed skill is a copy of the workspace's, so the same diff is shown once. */
function showDiffs(changes: Change[]): Lines {
  const diffs = changes.map((change) => diffOf(change, shortPath(join(change.base, change.path))) ?? "");
  const hunks = diffs.map((diff) => diff.slice(Math.max(0, diff.indexOf("\n@@"))));
  return diffs.filter((_, n) => hunks.indexOf(hunks[n] ?? "") === n).flatMap((diff) => [...showDiff(diff), ""]);
}
