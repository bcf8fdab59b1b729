import { type Command, InvalidArgumentError } from "commander";
import { findWorkspace } from "../../store/workspace.ts";
import { showDashboard } from "../dashboard.ts";

export function register(program: Command): void {
  program
    .command("ui")
    .description("see the team in your browser, and answer it")
    .option("--port <n>", "the port to listen on, on loopback (default: the last one, or any that is free)", readPort)
    .option("--no-open", "only print the address")
    .action(async ({ port, open }: { port?: number; open: boolean }) => {
      await showDashboard(findWorkspace().root, { port, open: open && !!process.stdout.isTTY });
    });
}

function readPort(text: string): number {
  if (/^\d+$/.test(text.trim()) && Number(text) <= 65535) return Number(text);
  throw new InvalidArgumentError("Give a port from 1 to 65535, or 0 for any that is free.");
}
