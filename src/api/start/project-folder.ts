import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { EXIT, Failure } from "../../core/protocol/failure.ts";
import { USUAL_NAMES } from "../../store/workspace.ts";
import { isPackageFolder } from "../../system/detect/detect.ts";
import { listFolder } from "../../system/files/files.ts";
import { isInside, realPath, upFrom } from "../../system/files/folders.ts";
import { commitTree } from "../../system/git/objects.ts";
import { findRepo, type Repo, resolveRef } from "../../system/git/repo.ts";
import { git, NotInstalled, tryGit } from "../../system/git/run.ts";

/** What an empty folder lacks before work can go to a branch. */
export type GitStep = "init" | "first-commit";

const NOT_CONTENT = [".DS_Store", ".git", ".claude", ".agents", ...USUAL_NAMES];

/** The project that a first run in `cwd` means: the nearest package at or above it in its repository, or else that repository. */
export async function projectFolder(cwd: string): Promise<string> {
  const [here, home] = [realPath(cwd), realPath(homedir())];
  if (isInside(here, home))
    throw new Failure(`${here} is not a project. Go to your project's folder, or make an empty one.`, EXIT.usage);
  const top = (await findRepo(here, join(here, "system-agents")))?.top;
  if (!top || isInside(top, home) || isEmpty(here)) return here;
  return upFrom(here).find((folder) => folder === top || isPackageFolder(folder)) ?? top;
}

const isEmpty = (folder: string): boolean => listFolder(folder).every(({ name }) => NOT_CONTENT.includes(name));

/** A folder with files in it is never committed for the user. */
export async function gitStepFor(project: string, repo: Repo | undefined): Promise<GitStep | undefined> {
  if (!isEmpty(project)) return undefined;
  if (repo) return repo.prefix || (await resolveRef(repo, "HEAD")) ? undefined : "first-commit";
  try {
    await tryGit(project, ["version"]);
    return "init";
  } catch (error) {
    if (error instanceof NotInstalled) return undefined;
    throw error;
  }
}

export async function takeGitStep(root: string, step: GitStep): Promise<void> {
  const project = dirname(root);
  if (step === "init") await git(project, ["init", "--quiet"]);
  const repo = await findRepo(project, root);
  if (!repo) throw new Failure(`git init made no repository in ${project}. Run it yourself, and try again.`);
  const commit = await commitTree(repo, await git(project, ["mktree"], { input: "" }), [], "Start the project");
  await git(project, ["update-ref", "HEAD", commit, ""]);
}
