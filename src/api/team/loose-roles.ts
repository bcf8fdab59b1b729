import { relative } from "node:path";
import { asAgentName, readName } from "../../core/protocol/names.ts";
import { shellWords } from "../../core/protocol/text/shell-words.ts";
import type { Workspace } from "../../store/workspace.ts";
import { listFolder } from "../../system/files/files.ts";
import { isNoRoleName } from "./role-files.ts";

/** A note for each Markdown file that lies in `agents/` as if it were an agent. Only a folder is one. */
export function looseRoleNotes(workspace: Workspace): string[] {
  const entries = listFolder(workspace.path("agents"));
  const folders = entries.filter((entry) => entry.isDirectory()).map(({ name }) => readName(name));
  return entries.flatMap((entry) => {
    if (entry.isDirectory() || !/\.md$/i.test(entry.name)) return [];
    const stem = entry.name.slice(0, -3);
    const name = asAgentName(stem);
    if (isNoRoleName(stem)) return [];
    if (folders.includes(name))
      return `agents/${entry.name} is not read: ${name}'s role is agents/${name}/role.md. Move its text there, or delete it.`;
    const path = relative(process.cwd(), workspace.path("agents", entry.name));
    return `agents/${entry.name} is not an agent, as each has a folder. Make it one with: rounds agent add ${name} --from ${shellWords([path])}`;
  });
}
