import type { Command } from "commander";
import { anAgent } from "../../api/caller.ts";
import { serve } from "../../mcp/server.ts";
import { findWorkspace } from "../../store/workspace.ts";
import { AS_FLAG } from "../options.ts";

export function register(program: Command): void {
  program
    .command("mcp")
    .description("serve an agent's tools on standard input and output")
    .option(...AS_FLAG)
    .action(({ as }: { as?: string }) => {
      const workspace = findWorkspace();
      return serve(workspace, anAgent(workspace, as));
    });
}
