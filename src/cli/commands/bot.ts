import type { Command } from "commander";
import { type Folded, fold } from "../../api/fold.ts";
import { LogFormatter } from "../../api/text/log-formatter.ts";
import { counted } from "../../core/protocol/text/amounts.ts";
import { sendControl } from "../../store/lock/control.ts";
import { describeStray, strayFiles } from "../../store/rooms/stray-files.ts";
import { findWorkspace, type Workspace } from "../../store/workspace.ts";
import { print, warn } from "../terminal.ts";

export function register(program: Command): void {
  program
    .command("bot")
    .description("fold new messages into the board, without moving the phase")
    .option("--watch", "go on folding as messages arrive")
    .action(async ({ watch }: { watch?: boolean }) => {
      const workspace = findWorkspace();
      const folded = watch ? undefined : await fold(workspace);
      warn(strayFiles(workspace, folded?.kind === "folded" ? folded.mixedRooms : undefined).map(describeStray));
      if (!folded) return watchCommand(workspace);
      if (folded.kind === "folded") return printFold(folded, "No new messages.");
      sendControl(workspace, { kind: "fold" });
      print(`A run is live (process ${folded.run.pid}), and has been asked to fold.`);
    });
}

async function watchCommand(workspace: Workspace): Promise<void> {
  const { interruptible } = await import("../run/interrupt.ts");
  const { keepFolding } = await import("../../api/run/keep-folding.ts");
  print("Folding messages as they arrive. Ctrl-C ends this.");
  await interruptible((signal) => keepFolding(workspace, signal, (folded) => printFold(folded, "")));
}

function printFold({ commits, notes, state }: Folded & { kind: "folded" }, ifNone: string): void {
  warn(notes);
  const formatter = new LogFormatter();
  const files = commits.flatMap(({ events }) => events).filter(({ kind }) => kind === "message-folded").length;
  print(commits.flatMap((commit) => formatter.format(commit, state)));
  print(files > 0 ? `Folded ${counted(files, "message")}.` : ifNone);
}
