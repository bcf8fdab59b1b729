import type { Command } from "commander";
import { allow } from "../../api/team/allow.ts";
import { findWorkspace } from "../../store/workspace.ts";
import { print } from "../terminal.ts";

export function register(program: Command): void {
  program
    .command("allow")
    .description("let agents run a command, or open the sandbox")
    .argument("<rule...>", "such as 'Bash(npm test *)', 'Domain(api.stripe.com)' or 'Folder(~/.cache/tool)'")
    .option("--agent <name>", "for this agent alone (default: every agent)")
    .action((words: string[], { agent }: { agent?: string }) => {
      const { rule, file, added } = allow(findWorkspace(), words.join(" "), agent);
      print(added ? `Added ${rule} to ${file}. It holds from the next turn.` : `${file} already allows ${rule}.`);
    });
}
