import { relative, resolve } from "node:path";
import { isInside } from "../files/folders.ts";
import { literal } from "./paths.ts";
import type { Repo } from "./repo.ts";
import { git, items } from "./run.ts";

const WRITTEN = /^(commit( \((initial|amend|merge)\))?:|revert:|(merge|pull)\b[^:]*: Merge made by)/;
const REPLAYED = /^(rebase|pull)\b[^:]*\((pick|reword|edit|squash|fixup|continue)\):/;

/**
 * The newest commit to these files (absolute, or from the workspace) that was not made in this clone.
 * A commit that has aged out of the reflog counts as made elsewhere.
 */
export async function changedByOthers(repo: Repo, paths: string[]): Promise<string | undefined> {
  const files = paths.map((path) => resolve(repo.workspace, path)).filter((path) => isInside(repo.top, path));
  if (files.length === 0) return undefined;
  const pathspecs = files.map((file) => literal(relative(repo.top, file)));
  const log = (...args: string[]): Promise<string> => git(repo.top, ["log", "-z", ...args]);
  // HEAD is missing before the first commit.
  const fromHead = ["--ignore-missing", "HEAD", "--", ...pathspecs];
  const history = await log("--topo-order", "--no-follow", "--format=%H", ...fromHead);
  if (!history) return undefined;
  const reflog = await log("--walk-reflogs", "--format=%H%n%ae %at %s%n%gs", "HEAD", "--branches", "--");
  const entries = items(reflog).map((entry) => {
    const [commit, authorship, action = ""] = entry.split("\n");
    return { commit, authorship, action };
  });
  const written = entries.filter(({ action }) => WRITTEN.test(action));
  // A rebase rewrites other people's commits locally. It keeps the author, date and subject, so match on those.
  const authored = new Set(written.map(({ authorship }) => authorship));
  const replayed = entries.filter(({ action, authorship }) => REPLAYED.test(action) && authored.has(authorship));
  const own = new Set([...written, ...replayed].map(({ commit }) => commit));
  return items(history).find((commit) => !own.has(commit));
}
