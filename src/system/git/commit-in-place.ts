import { Failure } from "../../core/protocol/failure.ts";
import { redact } from "../secrets/redact.ts";
import { readyBranch } from "./land-goal.ts";
import { commitMessage, filesBetween, mergeTrees } from "./objects.ts";
import { fromProject, literal } from "./paths.ts";
import { withIndexCopy } from "./private-index.ts";
import { conflictsFirst, type Repo, status } from "./repo.ts";
import { git, items, outputOf, plainWords, tryGit } from "./run.ts";
import { signsCommits } from "./signing.ts";
import type { Span } from "./snapshot.ts";
import { userIdentity } from "./user-commit.ts";

export type Applied = { kind: "applied"; tree: string } | { kind: "entangled"; files: string[] };

/** Applies only these changes to `tree`. They are "entangled" if they depend on edits that `tree` lacks. */
export async function applySpans(repo: Repo, tree: string, spans: Span[]): Promise<Applied> {
  let applied = tree;
  for (const { before, after } of spans) {
    const merge = await mergeTrees(repo, before, applied, after);
    if (merge.kind === "conflict") return { kind: "entangled", files: fromProject(repo, merge.files) };
    applied = merge.tree;
  }
  return { kind: "applied", tree: applied };
}

/**
 * Commits `tree` on the user's branch with their own `git commit`, hooks and all. Their files stay as they are, and so
 * does whatever else they have staged.
 */
export async function commitInPlace(repo: Repo, from: string, tree: string, message: string): Promise<string> {
  if ((await readyBranch(repo)).head !== from)
    throw new Failure("Nothing was committed: your branch moved meanwhile. Land again.");
  const files = await filesBetween(repo, from, tree);
  const staged = await refusePartlyStaged(repo, files, tree);
  const stage = (source: string, paths = files): Promise<string> =>
    git(repo.top, ["reset", "--quiet", source, "--pathspec-from-file=-", "--pathspec-file-nul"], {
      input: paths.map(literal).join("\0"),
    });
  // Update the index first. If it lagged behind the branch, the user's next commit would revert the work.
  await stage(tree);
  const [signs, identity] = await Promise.all([signsCommits(repo), userIdentity(repo)]);
  const ran = await withIndexCopy(repo, "", async (env) => {
    await git(repo.top, ["read-tree", tree], { env });
    const options = { env: { ...env, ...identity }, input: commitMessage(message), hooks: true, mayPrompt: true };
    return tryGit(
      repo.top,
      ["commit", "--quiet", "--file=-", "--cleanup=whitespace", ...(signs ? ["-S"] : [])],
      options,
    );
  });
  const head = await git(repo.top, ["rev-parse", "HEAD"]);
  if (head !== from) {
    // A hook may have changed what was committed, or added other files.
    await stage(head, [...files, ...(await filesBetween(repo, tree, head))]);
    return head;
  }
  await stage(staged);
  throw new Failure(
    `Nothing was committed: git or one of your hooks refused.\n${redact(plainWords(outputOf(ran)))}\nMend that and land again, with --message if it was the message.`,
  );
}

/**
 * Returns the tree of the user's index. Refuses if a file is staged but differs on disk, as staging over it would lose
 * that.
 */
async function refusePartlyStaged(repo: Repo, files: string[], tree: string): Promise<string> {
  const staged = await withIndexCopy(repo, `${repo.gitDir}/index`, (env) =>
    git(repo.top, ["write-tree"], { env }),
  ).catch(async (error) => {
    const { unmerged } = await status(repo.top, []);
    throw unmerged.length > 0 ? conflictsFirst(repo, "Nothing was committed", unmerged) : error;
  });
  let partly = files;
  for (const sides of [["HEAD", staged], [tree, staged], []]) {
    const differing = new Set(
      items(await git(repo.top, ["diff", "--name-only", "--no-renames", "-z", ...sides, "--"])),
    );
    partly = partly.filter((file) => differing.has(file));
    if (partly.length === 0) return staged;
  }
  throw new Failure(
    `Nothing was committed: you have staged another version of ${fromProject(repo, partly).join(", ")}. Commit that, or unstage it with git restore --staged, and land again.`,
  );
}
