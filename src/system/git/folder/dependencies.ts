import { digest } from "../../files/digest.ts";
import type { WorktreeRecord } from "../places.ts";
import type { Repo } from "../repo.ts";
import { tryGit } from "../run.ts";
import { folderAt, gitIn } from "./folder-git.ts";
import { writeIgnoreFile } from "./not-work.ts";
import { submodulesIn } from "./submodules.ts";

export const LOCKFILE = /(\.lock(b|file)?|[-.]lock\.\w+|shrinkwrap\.json|go\.sum)$/;
export const PYTHON_MANIFEST =
  /(^|\/)(pyproject\.toml|setup\.(py|cfg)|Pipfile|requirements[^/]*\.txt|requirements\/[^/]+\.txt)$/;
const MANIFEST = /(^|\/)(package\.json|Cargo\.toml|go\.mod|Gemfile|composer\.json|Makefile|\.gitmodules)$/;
const DEPENDENCY_FILE = new RegExp([LOCKFILE, PYTHON_MANIFEST, MANIFEST].map(({ source }) => source).join("|"));

type Listed = Pick<WorktreeRecord, "listed" | "lockfiles" | "python" | "gitlinks">;

/** What the tree that a worktree has checked out depends on: its lockfiles, manifests and submodules. */
export async function listDependencies(repo: Repo, top: string, known: Listed, tree: string): Promise<Listed> {
  if (known.listed === tree || (known.listed && (await dependsOnTheSame(repo, known.listed, tree))))
    return { listed: tree };
  const listing = await gitIn(folderAt(repo, top), ["ls-files", "--stage", "-z"]);
  writeIgnoreFile(top, listing);
  const entries = listing.split("\0").map((entry) => entry.replace("\t", "/"));
  const files = entries.filter((entry) => DEPENDENCY_FILE.test(entry));
  const python = files.some((entry) => PYTHON_MANIFEST.test(entry));
  return { listed: tree, lockfiles: digest(files.join("\0")), python, gitlinks: submodulesIn(listing) };
}

/** Comparing two trees costs as much as their difference, and listing one as much as the whole project. */
async function dependsOnTheSame(repo: Repo, from: string, to: string): Promise<boolean> {
  const { code, stdout } = await tryGit(repo.top, [
    "diff-tree",
    "-r",
    "-z",
    "--ignore-submodules=none",
    from,
    to,
    "--",
  ]);
  const changes = [...stdout.matchAll(/:(\d+ \d+) [^\0]+\0([^\0]+)\0/g)];
  return (
    code === 0 && !changes.some(([, modes = "", file = ""]) => modes.includes("160000") || DEPENDENCY_FILE.test(file))
  );
}
