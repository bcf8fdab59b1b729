import { fingerprint } from "../../system/git/fingerprint.ts";
import { keepSnapshots } from "../../system/git/kept-snapshots.ts";
import { describeLeaks, leaksBetween } from "../../system/git/leaks.ts";
import { type Circumstances, withoutOthers } from "../../system/git/others-changes.ts";
import { changedFiles, keptSnapshot, knownSpans, snapshot } from "../../system/git/snapshot.ts";
import { unrecordedChange } from "../../system/git/unrecorded.ts";
import type { Context } from "../context.ts";
import { INSTEAD_OF_A_SECRET } from "./task-commit.ts";
import { beginWatch, circumstancesOf } from "./watch-folder.ts";
import type { Collected, FolderKind } from "./work-folder.ts";

/** The project's own folder. */
export const inPlace: FolderKind = {
  async prepare(context, turn) {
    const { workspace, repo } = context;
    const before = await (repo && turn.kind === "execute" ? beginWatch(workspace, repo, turn) : projectTree(context));
    return { cwd: context.workspace.project, before, since: Date.now() };
  },
  async collect(context, turn, { before = "", since = 0 }, reported) {
    const collected = await changesSince(context, before, await circumstancesOf(context, turn));
    if (collected.changed) return { ...collected, fault: reported ? await leakFault(context, collected) : undefined };
    const { project, root } = context.workspace;
    const unseen = unrecordedChange(context.repo ?? { top: project, project, workspace: root }, since);
    return { changed: unseen === "changed", mayHaveChanged: unseen === "maybe" || undefined, files: [] };
  },
};

/**
 * The user's files are never rewritten, and the secret may be their own edit. So the author is told once, and
 * `rounds land` refuses what is left.
 */
async function leakFault({ repo }: Context, { span }: Collected): Promise<Collected["fault"]> {
  const leaks = repo && span ? describeLeaks(repo, await leaksBetween(repo, span.before, span.after)) : [];
  if (leaks.length === 0) return undefined;
  return {
    cause: "these files now hold a secret, which must not be committed",
    evidence: `${leaks.join("\n")}\n\n${INSTEAD_OF_A_SECRET} If you did not write it, leave it and report again.`,
  };
}

/** Identifies the content of the project's files: a git tree or, without git, a hash. */
export const projectTree = ({ repo, workspace }: Pick<Context, "repo" | "workspace">): Promise<string> =>
  repo ? snapshot(repo) : fingerprint(workspace.project, workspace.root);

export async function changesSince(context: Context, before: string, known: Circumstances = {}): Promise<Collected> {
  const { repo } = context;
  const whole = { before, after: await (repo ? keptSnapshot(repo) : projectTree(context)) };
  if (whole.after === before || !repo) return { changed: whole.after !== before, files: [] };
  // Without the first snapshot there is no diff, but the work must still meet its gates.
  if ((await knownSpans(repo, [whole])).length === 0) return { changed: true, files: [] };
  const span = await withoutOthers(repo, whole, known);
  if (span.before === span.after) return { changed: true, files: [] };
  const [files] = await Promise.all([changedFiles(repo, span), keepSnapshots(repo, [span.before])]);
  return { changed: true, span, files };
}
