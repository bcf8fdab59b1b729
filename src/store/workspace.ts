import { existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { Failure } from "../core/protocol/failure.ts";
import { isInside } from "../system/files/folders.ts";

export const JOURNAL = "bot/journal.jsonl";
export const BOARD = "tasks/board.yaml";
export const CONFIG = "bot/config.yaml";
export const USUAL_NAMES = ["system-agents", "agent-system"];

export interface Workspace {
  root: string;
  project: string;
  path(...parts: string[]): string;
  /** A path in `.local`, which git ignores. */
  local(...parts: string[]): string;
}

export function openWorkspace(folder: string): Workspace {
  const root = join(realpathSync(dirname(resolve(folder))), resolve(folder).slice(dirname(resolve(folder)).length));
  return {
    root,
    project: dirname(root),
    path: (...parts) => join(root, ...parts),
    local: (...parts) => join(root, ".local", ...parts),
  };
}

/** The workspace that was named, or else the one that the current folder belongs to. */
export function findWorkspace(): Workspace {
  const [named, cwd] = [process.env.ROUNDS_WORKSPACE, process.cwd()];
  if (named) {
    const folder = resolve(cwd, named);
    const root = [folder, ...USUAL_NAMES.map((name) => join(folder, name))].find(isWorkspace);
    if (root) return openWorkspace(root);
    throw new Failure(`${folder} is not a workspace: it has no ${JOURNAL}. Make one with: rounds init --dest ${named}`);
  }
  const folders = upFrom(cwd);
  const root = pointedTo(folders) ?? nearest(folders);
  if (root) return openWorkspace(root);
  throw new Failure("There is no workspace here or in any folder above. Make one in your project with: rounds init");
}

/** The package's own workflows and plugins can be read about before there is a workspace. */
export function workspaceIfAny(): Workspace | undefined {
  try {
    return findWorkspace();
  } catch (error) {
    if (error instanceof Failure && !process.env.ROUNDS_WORKSPACE) return undefined;
    throw error;
  }
}

const isWorkspace = (folder: string): boolean => existsSync(join(folder, JOURNAL));

/** A worktree holds a checked-out copy of the workspace. The file beside it names the real one. */
function pointedTo(folders: string[]): string | undefined {
  const pointer = folders.map((folder) => `${folder}.workspace`).find(existsSync);
  const root = pointer?.includes("/rounds/") && readFileSync(pointer, "utf8").trim();
  return root && isWorkspace(root) ? root : undefined;
}

function nearest(folders: string[]): string | undefined {
  const usual = folders.flatMap((folder) => [folder, ...USUAL_NAMES.map((name) => join(folder, name))]);
  const project = repositoryIn(folders);
  const inProject = project ? usual.filter((folder) => isInside(project, folder)) : usual;
  return inProject.find(isWorkspace) ?? underOtherName(folders) ?? usual.find(isWorkspace);
}

/** Such a workspace is looked for only in the first folder and at the top of the repository, never in a home folder. */
export const underOtherName = (folders: string[]): string | undefined =>
  [...new Set([folders[0], repositoryIn(folders)])]
    .flatMap((folder) => (folder ? readdirSync(folder).map((name) => join(folder, name)) : []))
    .find(isWorkspace);

/** A folder, and each one above it. */
export const upFrom = (folder: string): string[] => [
  folder,
  ...(dirname(folder) === folder ? [] : upFrom(dirname(folder))),
];

const repositoryIn = (folders: string[]): string | undefined =>
  folders.find((folder) => existsSync(join(folder, ".git")));
