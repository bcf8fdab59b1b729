import { join } from "node:path";
import { shellWords } from "../../core/protocol/text/shell-words.ts";
import { packageRoot } from "../../installation.ts";

/** The shell line for one of the small programs that are built beside `rounds`. */
export function hookCommand(name: "command-hook" | "file-hook" | "protect-hook", args: string[]): string {
  return shellWords([process.execPath, join(packageRoot, "dist", `${name}.cjs`), ...args]);
}
