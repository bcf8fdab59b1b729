import { cpSync, existsSync, lstatSync, mkdirSync, realpathSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { fingerprint } from "../../git/fingerprint.ts";
import { isInside } from "../../git/paths.ts";
import { digest } from "../../workspace/digest.ts";
import { userStateFolder, type Workspace } from "../../workspace/workspace.ts";
import { changesSince, projectTree } from "./in-place.ts";
import type { SiteKind } from "./site.ts";

/** A folder with only the task's `inputs`. Its `outputs` go to the project when the task is reported. */
export const scratch: SiteKind = {
  async prepare({ workspace, state }, { task }) {
    const cwd = join(userStateFolder(), "scratch", digest(workspace.root), task);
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

export function removeScratch(workspace: Workspace, task: string): void {
  rmSync(join(userStateFolder(), "scratch", digest(workspace.root), task), { recursive: true, force: true });
}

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
