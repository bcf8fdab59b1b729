import { fingerprint } from "../../system/git/fingerprint.ts";
import { changedFiles, keepSpan, snapshot } from "../../system/git/snapshot.ts";
import { unrecordedChange } from "../../system/git/unrecorded.ts";
import type { Context } from "../context.ts";
import type { Collected, FolderKind } from "./work-folder.ts";

/** The project's own folder. */
export const inPlace: FolderKind = {
  async prepare(context) {
    const before = await projectTree(context);
    return { cwd: context.workspace.project, before, since: Date.now() };
  },
  async collect(context, { task }, { before = "", since = 0 }) {
    const collected = await changesSince(context, task, before);
    if (collected.changed) return collected;
    const { project, root } = context.workspace;
    const unseen = unrecordedChange(context.repo ?? { top: project, project, workspace: root }, since);
    return { changed: unseen === "changed", doubt: unseen === "doubt" || undefined, files: [] };
  },
};

/** Stands for the content of the project's files: a git tree, or without git a hash. */
export const projectTree = ({ repo, workspace }: Pick<Context, "repo" | "workspace">): Promise<string> =>
  repo ? snapshot(repo) : fingerprint(workspace.project, workspace.root);

export async function changesSince(context: Context, task: string, before: string): Promise<Collected> {
  const { repo } = context;
  const span = { before, after: await projectTree(context) };
  if (span.after === before || !repo) return { changed: span.after !== before, files: [] };
  const [files] = await Promise.all([changedFiles(repo, span), keepSpan(repo, task, span)]);
  return { changed: true, span, files };
}
