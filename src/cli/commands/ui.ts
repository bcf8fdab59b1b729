import { type Command, InvalidArgumentError } from "commander";
import { Failure } from "../../core/protocol/failure.ts";
import { findWorkspace, NoWorkspace } from "../../store/workspace.ts";
import { showDashboard } from "../dashboard.ts";

export function register(program: Command): void {
  program
    .command("ui")
    .description("see the team in your browser, and answer it")
    .option("--port <n>", "the port to listen on, on loopback (default: the last one, or any that is free)", readPort)
    .option("--no-open", "only print the address")
    .action(async ({ port, open }: { port?: number; open: boolean }) => {
      await showDashboard(workspaceRoot(), { port, open: open && !!process.stdout.isTTY });
    });
}

function workspaceRoot(): string {
  try {
    return findWorkspace().root;
  } catch (error) {
    if (!(error instanceof NoWorkspace)) throw error;
    throw new Failure(
      [
        "There is no workspace here or in any folder above. In your project's folder, run:",
        "  rounds init   makes the workspace",
        "  rounds ui     opens the dashboard, where you give the first goal",
        "To try it first with scripted agents: rounds demo --ui",
      ].join("\n"),
    );
  }
}

function readPort(text: string): number {
  if (/^\d+$/.test(text.trim()) && Number(text) <= 65535) return Number(text);
  throw new InvalidArgumentError("Give a port from 1 to 65535, or 0 for any that is free.");
}
