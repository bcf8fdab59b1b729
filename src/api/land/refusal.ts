import { join, relative } from "node:path";
import type { WayOut } from "../../core/protocol/advice.ts";
import { EXIT, Failure } from "../../core/protocol/failure.ts";
import { firstFew } from "../../core/protocol/text/first-few.ts";
import { shellWords } from "../../core/protocol/text/shell-words.ts";
import { goalName, SHARED_GOAL } from "../../core/schedule/place.ts";
import { canStash } from "../../system/git/can-stash.ts";
import type { Landing } from "../../system/git/land-goal.ts";
import type { Repo } from "../../system/git/repo.ts";
import { tryGit } from "../../system/git/run.ts";

const isPattern = (path: string): boolean => /^:|[*?[]/.test(path);

/** Why a goal was not merged, with commands that work as they stand in the user's current folder. */
export async function refusal(
  repo: Repo,
  { goal, target }: { goal: string; target: string },
  { kind, files }: Extract<Landing, { files: string[] }>,
): Promise<Failure> {
  const again = `rounds land ${goalName(goal)}`;
  const named = firstFew(files, 20, String).join(", ");
  switch (kind) {
    case "dirty": {
      const why = `it would overwrite your uncommitted changes to ${named}`;
      if (!(await canStash(repo, files))) return refuse(why, { kind: "commit-changes" }, `Commit them, then: ${again}`);
      // Stash only these files. A plain stash would include the journal, and stop a live run.
      const paths = files.map((file) => relative(process.cwd(), join(repo.project, file)));
      const stash = shellWords([
        "git",
        ...(paths.some(isPattern) ? ["--literal-pathspecs"] : []),
        "stash",
        "push",
        "--",
        ...paths,
      ]);
      return refuse(
        why,
        { kind: "commit-changes", stash },
        `Commit them, or set them aside meanwhile:\n  ${stash}\n  ${again}\n  git stash pop`,
      );
    }
    case "in-the-way":
      return refuse(
        `it would overwrite files of yours that are in no commit: ${named}`,
        { kind: "move-files" },
        `Move or rename them, then: ${again}`,
      );
    case "conflict": {
      const hasStaged = (await tryGit(repo.top, ["diff", "--cached", "--quiet"])).code === 1;
      return refuse(
        `${goal} conflicts with ${target} in ${named}`,
        { kind: "resolve-conflict", goal, target, hasStaged },
        `${hasStaged ? "Commit what you have staged, then resolve" : "Resolve"} it yourself with: git merge ${goal}`,
        ...askAnAgent({ goal, target }, "Resolve the conflicts"),
        `Or leave the work on a branch with: ${again} --branch NAME`,
      );
    }
  }
}

function refuse(why: string, wayOut: WayOut, ...commands: string[]): Failure {
  const fault = `Nothing was merged: ${why}.`;
  return new Failure(`${fault} ${commands.join("\n")}`, EXIT.error, { fault, wayOut });
}

/** The line that offers a revision on top of the user's branch. Tasks without a goal cannot be revised together. */
export const askAnAgent = ({ goal, target }: { goal: string; target: string }, words: string): string[] =>
  goal === SHARED_GOAL
    ? []
    : [`Have an agent fix it: ${shellWords(["rounds", "revise", goalName(goal), "--merge", target, words])}`];
