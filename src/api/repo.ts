import type { Workspace } from "../store/workspace.ts";
import type { Repo } from "../system/git/repo.ts";

/** The project's repository. Git's modules are loaded only now, as most commands need none. */
export const repoOf = async ({ project, root }: Workspace): Promise<Repo | undefined> =>
  (await import("../system/git/repo.ts")).findRepo(project, root);
