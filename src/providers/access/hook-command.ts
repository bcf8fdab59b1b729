import { join } from "node:path";
import { packageRoot } from "../../installation.ts";
import { shellWords } from "../../protocol/text/shell-words.ts";

/** The shell line for one of the small programs that are built beside `rounds`. */
export function hookCommand(name: "command-hook" | "protect-hook", args: string[]): string {
  return shellWords([process.execPath, join(packageRoot, "dist", `${name}.cjs`), ...args]);
}
