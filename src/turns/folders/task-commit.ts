import { workOf } from "../../core/board/state.ts";
import type { Feedback } from "../../core/board/work.ts";
import { commitMessageFor } from "../../core/protocol/commit-message.ts";
import type { Message } from "../../core/protocol/message/message.ts";
import { grantRule } from "../../core/protocol/settings/sandbox.ts";
import { shellWords } from "../../core/protocol/text/shell-words.ts";
import { readRoomMessage } from "../../store/rooms/rooms.ts";
import { type CommitOutcome, commitWork } from "../../system/git/commit-work.ts";
import { commitConvention } from "../../system/git/convention.ts";
import { withTrailer } from "../../system/git/trailer.ts";
import { describeRefusal, type Refusal, remedyFor } from "../../system/sandbox/refusal.ts";
import { redact } from "../../system/secrets/redact.ts";
import { runBotCommand } from "../bot-command.ts";
import type { Context } from "../context.ts";
import { needRepo } from "./isolation.ts";

/** The message of a task's commit. `report` is its `task-done`, if the board has not taken that yet. */
export async function commitMessage(
  context: Pick<Context, "state" | "workspace" | "repo">,
  id: string,
  report?: Message,
): Promise<string> {
  const { state, workspace } = context;
  const { title = "", type = "" } = state.tasks.get(id) ?? {};
  const taken = workOf(state, id).report?.id;
  const words = report ?? (taken ? readRoomMessage(workspace, taken) : undefined);
  const done = words?.type === "task-done" ? words : undefined;
  return withTrailer(
    redact(commitMessageFor({ id, title, type }, done, await commitConvention(needRepo(context)))),
    "Task",
    id,
  );
}

/** Commits a reported task's work in a folder that has its branch's files, under the commit hooks. */
export async function commitReported(
  context: Context,
  task: string,
  folder: string,
  author: string,
  signal: AbortSignal,
  report?: Message,
): Promise<CommitOutcome> {
  return commitWork(needRepo(context), folder, {
    message: await commitMessage(context, task, report),
    author,
    async hooks(line, cwd, env) {
      const ran = await runBotCommand(context, `commit hooks for ${task}`, line, cwd, signal, env, { as: "hooks" });
      return { ...ran, output: [ran.output, ...ran.refused.slice(0, 3).map(wayOut)].join("\n") };
    },
  });
}

const wayOut = (refusal: Refusal): string =>
  `The sandbox refused ${describeRefusal(refusal)}. If the hook needs that, set the task to blocked: the user can grant it with: ${shellWords(["rounds", "allow", grantRule(remedyFor(refusal, "hooks"))])}`;

export const INSTEAD_OF_A_SECRET =
  "Read a real value from its variable at run time. In place of an env file with real values, add a template such as .env.example, and have git ignore the file itself. In a test or a document, use a made-up key with EXAMPLE in it. A private key or JSON web token that you generated for a test may be in a test file, or below a folder named test or fixtures. If a key is meant to be public, write it with the comment gitleaks:allow on its line.";

/** What the author is told of work that cannot land as it is. */
export function commitFault(commit: CommitOutcome): Feedback | undefined {
  switch (commit.kind) {
    case "hook-failed":
      return {
        cause: "a commit hook refused the work",
        source: { kind: "commit-hook" },
        evidence: `${commit.output}\n\n(The subject and body of your next report become the commit's message.)`,
      };
    case "nested":
      return {
        cause: "these folders are git repositories of their own, so their files cannot be committed. Remove their .git",
        evidence: commit.folders.join("\n"),
      };
    case "submodules":
      return {
        cause: `it changed files in the submodule ${commit.folders.join(", ")}, which is another repository, and a commit here cannot hold them`,
        evidence:
          "The changes are kept. If the task can do without them, take them back. If not, set it to blocked, and say what the submodule needs.",
      };
    case "secrets":
      return {
        cause: "it put a secret into these files, where a placeholder now stands for it",
        evidence: `${commit.files.join("\n")}\n\n${INSTEAD_OF_A_SECRET}`,
      };
    case "unresolved":
      return { cause: "conflict markers are left", evidence: commit.files.join("\n") };
    case "gone":
      return { cause: "its worktree was deleted during the turn, with that turn's edits", evidence: "" };
    case "committed":
    case "unchanged":
      return undefined;
  }
}
