import { existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { Failure } from "../core/protocol/failure.ts";
import { checkoutAbove } from "../system/files/checkout.ts";
import { isInside, upFrom } from "../system/files/folders.ts";
import { guardProject } from "../system/secrets/redact.ts";
import { IN_WORKSPACE, knownWorkspaces, localFolder } from "./local-folder.ts";
import { liveRun } from "./lock/lock.ts";

export const JOURNAL = "bot/journal.jsonl";
/** What a worker's replica has in place of a journal: the state that the run sent with the job. */
export const REPLICA_STATE = "bot/replica.json";
export const MIRROR = "journal.jsonl";
export const BOARD = "tasks/board.yaml";
export const CONFIG = "bot/config.yaml";
export const USUAL_NAMES = ["system-agents", "agent-system"];

export interface Workspace {
  root: string;
  project: string;
  path(...parts: string[]): string;
  /** A path in the local state, which stays on this machine: in the git directory, or without git in `.local`. */
  local(...parts: string[]): string;
  /** The cache for `registriesOf`. */
  registries?: string[];
}

export class NoWorkspace extends Failure {}

export function openWorkspace(folder: string): Workspace {
  const root = join(realpathSync(dirname(resolve(folder))), resolve(folder).slice(dirname(resolve(folder)).length));
  guardProject(dirname(root));
  const withLocal = (local: () => string): Workspace => ({
    root,
    project: dirname(root),
    path: (...parts) => join(root, ...parts),
    local: (...parts) => join(local(), ...parts),
  });
  let found: string | undefined;
  return withLocal(() => {
    // After a `git init`, another process may move `.local`. Resolve it again, so that all processes share one lock.
    if (!found || (found === join(root, IN_WORKSPACE) && !existsSync(found)))
      found = localFolder(root, (old) => liveRun(withLocal(() => old)) !== undefined);
    return found;
  });
}

/** A path as the user is shown it. */
export const shownPath = ({ project }: Workspace, path: string): string =>
  isInside(project, path) ? relative(project, path) : path;

/** The workspace that was named, or else the one that the current folder belongs to. */
export function findWorkspace(): Workspace {
  const workspace = findEvenIfDeleted();
  if (!isWorkspace(workspace.root) && !isReplica(workspace.root)) throw deletedWorkspace(workspace);
  return workspace;
}

export const deletedWorkspace = (workspace: Workspace): Failure =>
  new Failure(
    [
      `${shownPath(workspace, workspace.path(JOURNAL))} is gone, as after a git clean, stash or switch. This machine has a copy of the workspace.`,
      "  rounds journal restore   brings it back, with the team, the config and the messages",
      "  rounds init              starts a new one",
    ].join("\n"),
  );

/** The same, or else one that was there and whose local state remains. */
export function findEvenIfDeleted(): Workspace {
  const [named, cwd] = [process.env.ROUNDS_WORKSPACE, process.cwd()];
  if (named) {
    const folder = resolve(cwd, named);
    const roots = [folder, ...USUAL_NAMES.map((name) => join(folder, name))];
    const root = roots.find(isWorkspace) ?? roots.find(isReplica) ?? roots.find(hasMirror);
    if (root) return openWorkspace(root);
    throw new Failure(`${folder} is not a workspace: it has no ${JOURNAL}. Make one with: rounds init --dest ${named}`);
  }
  const folders = upFrom(cwd);
  const root =
    pointedTo(folders) ??
    nearest(cwd) ??
    knownWorkspaces(cwd).find((known) => folders.includes(dirname(known)) && hasMirror(known));
  if (root) return openWorkspace(root);
  throw new NoWorkspace(
    'There is no workspace here or in any folder above. In your project, start with: rounds run "your goal", or: rounds init',
  );
}

/** Before there is a workspace, this lets commands list the package's own workflows and plugins. */
export function workspaceIfAny(): Workspace | undefined {
  try {
    return findWorkspace();
  } catch (error) {
    if (error instanceof Failure && !process.env.ROUNDS_WORKSPACE) return undefined;
    throw error;
  }
}

const isWorkspace = (folder: string): boolean => existsSync(join(folder, JOURNAL));

export const isReplica = (root: string): boolean => existsSync(join(root, REPLICA_STATE)) && !isWorkspace(root);

/** Call it before anything that needs the history, or would add to it. */
export function refuseReplica({ root }: Workspace): void {
  if (isReplica(root))
    throw new Failure(
      "This is a worker's replica of the workspace, which has no journal. Use this command on the run's machine.",
    );
}

const hasMirror = (root: string): boolean => existsSync(dirname(root)) && existsSync(openWorkspace(root).local(MIRROR));

/** A worktree holds a checked-out copy of the workspace. The file beside it names the real one. */
function pointedTo(folders: string[]): string | undefined {
  const pointer = folders.map((folder) => `${folder}.workspace`).find(existsSync);
  const root = pointer?.includes("/rounds/") && readFileSync(pointer, "utf8").trim();
  return root && isWorkspace(root) ? root : undefined;
}

function nearest(cwd: string): string | undefined {
  const usual = upFrom(cwd).flatMap((folder) => [folder, ...USUAL_NAMES.map((name) => join(folder, name))]);
  const top = checkoutAbove(cwd)?.top;
  const inProject = top ? usual.filter((folder) => isInside(top, folder)) : usual;
  return inProject.find(isWorkspace) ?? underOtherName(cwd) ?? usual.find(isWorkspace);
}

/** Finds a workspace with a custom name. It searches only this folder and the top of its checkout. */
export const underOtherName = (cwd: string): string | undefined =>
  [...new Set([cwd, checkoutAbove(cwd)?.top ?? cwd])]
    .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)))
    .find(isWorkspace);
