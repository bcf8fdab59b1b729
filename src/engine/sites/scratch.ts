import { cpSync, existsSync, lstatSync, mkdirSync, realpathSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import type { State } from "../../board/state.ts";
import { statusOf } from "../../board/waits.ts";
import { fingerprint } from "../../git/fingerprint.ts";
import { isInside } from "../../git/paths.ts";
import { digest } from "../../workspace/digest.ts";
import { listFolder } from "../../workspace/files.ts";
import { userStateFolder, type Workspace } from "../../workspace/workspace.ts";
import { changesSince, projectTree } from "./in-place.ts";
import type { SiteKind } from "./site.ts";

/** A folder with only the task's `inputs`. Its `outputs` go to the project when the task is reported. */
export const scratch: SiteKind = {
  async prepare({ workspace, state }, { task }) {
    const cwd = join(scratchFolders(workspace), task);
    const { inputs = [], outputs = [] } = state.tasks.get(task) ?? {};
    mkdirSync(cwd, { recursive: true });
    // What an earlier turn left here is its work, and stays.
    for (const path of [...inputs, ...outputs])
      if (staysInProject(workspace, path)) copy(workspace, workspace.project, cwd, path, false);
    return { cwd, before: await fingerprint(cwd, workspace.root) };
  },

  async collect(context, { task }, { cwd, before }, reported) {
    const { workspace } = context;
    if (!reported) return { changed: (await fingerprint(cwd, workspace.root)) !== before, files: [] };
    const { outputs = [] } = context.state.tasks.get(task) ?? {};
    const missing = outputs.filter((path) => !existsSync(join(cwd, path)) || !staysInProject(workspace, path));
    if (missing.length > 0) {
      return {
        changed: false,
        files: [],
        fault: { cause: "not all its outputs could be kept", evidence: missing.join("\n") },
      };
    }
    if (outputs.length === 0) return { changed: false, files: [] };
    const tree = await projectTree(context);
    for (const path of outputs) copy(workspace, cwd, workspace.project, path, true);
    return changesSince(context, task, tree);
  },
};

/** A done task's outputs are in the project. A cancelled task's folder is the only copy of its work, and stays. */
export function removeSpentScratch(workspace: Workspace, state: State): void {
  const folder = scratchFolders(workspace);
  for (const { name } of listFolder(folder))
    if (statusOf(state, name) === "done") rmSync(join(folder, name), { recursive: true, force: true });
}

const scratchFolders = (workspace: Workspace): string => join(userStateFolder(), "scratch", digest(workspace.root));

function copy(workspace: Workspace, from: string, to: string, path: string, force: boolean): void {
  if (!existsSync(join(from, path))) return;
  const filter = (source: string, target: string): boolean =>
    !lstatSync(source).isSymbolicLink() &&
    ![source, target].some((file) => isInside(workspace.root, file) || file.endsWith("/.git"));
  cpSync(join(from, path), join(to, path), { recursive: true, force, filter });
}

function staysInProject(workspace: Workspace, path: string): boolean {
  let real = join(workspace.project, path);
  while (!existsSync(real)) real = dirname(real);
  real = realpathSync(real);
  return isInside(workspace.project, real) && !isInside(workspace.root, real);
}
