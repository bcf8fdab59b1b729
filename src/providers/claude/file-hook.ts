// A hook that Claude Code runs before prompting for a file tool. If it prints nothing, a headless turn's call is
// denied.
import { readFileSync } from "node:fs";
import { resolve, sep } from "node:path";
import { isInside, realPathSoFar } from "../../system/files/folders.ts";
import { type FileAccess, isOwnSetting, READ_TOOLS } from "./file-access.ts";

const { write, readOnly, hidden }: FileAccess = JSON.parse(process.argv[2] ?? "");
const { cwd, tool_name: tool, tool_input: input } = JSON.parse(readFileSync(0, "utf8"));
const named = String(input.file_path ?? input.notebook_path ?? input.path ?? "");
const path = realPathSoFar(resolve(cwd, named));
const within = (folders: string[]): boolean => folders.some((folder) => isInside(folder, path));

function mayRead(): boolean {
  // These tools run outside the sandbox, where /proc has every process's variables.
  const barred = hidden && [...hidden, "/proc", "/dev"];
  return !!barred && !within(barred) && !(tool === "Grep" && barred.some((kept) => isInside(path, kept)));
}

const mayWrite = (): boolean => within(write) && !within([...readOnly, ...(hidden ?? [])]) && !isOwnSetting(path);

// The tool would expand `~`, and would follow a link before a `..`.
const isPlain = !named.startsWith("~") && !named.split(sep).includes("..");

if (isPlain && (READ_TOOLS.includes(tool) ? mayRead() : mayWrite()))
  console.log(
    JSON.stringify({ hookSpecificOutput: { hookEventName: "PermissionRequest", decision: { behavior: "allow" } } }),
  );
