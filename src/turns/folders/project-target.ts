import { join } from "node:path";
import { changedParts, isGoal } from "../../core/board/parts.ts";
import { type State, workOf } from "../../core/board/state.ts";
import { BOT } from "../../core/protocol/message/message.ts";
import type { Task } from "../../core/protocol/task.ts";
import { linkStats } from "../../system/files/untrusted.ts";
import { changedFiles, knownSpans, type Span } from "../../system/git/snapshot.ts";
import { joinSpans, treeWithout } from "../../system/git/trees.ts";
import type { Context } from "../context.ts";
import { projectTree } from "./in-place.ts";
import { type Opening, projectSubject, snapshotSubject } from "./subject.ts";
import type { Target } from "./target.ts";

/** Work in the project's own folder. */
export async function projectTarget(opening: Opening, { id }: Task): Promise<Target> {
  const { context } = opening;
  const { repo, state } = context;
  const spans = repo ? await knownSpans(repo, spansToJudge(state, id)) : [];
  const tree = await projectTree(context);
  const before = repo && spans.length > 0 ? await treeWithout(repo, tree, spans) : await firstTree(context, id, tree);
  return {
    kind: "ready",
    work: projectSubject(context, tree, before),
    before: before === undefined ? undefined : snapshotSubject(opening, before),
    copyOf: repo && (async (other) => snapshotSubject(opening, other, before)),
    async watch() {
      const files = repo && before ? await changedFiles(repo, { before, after: tree }) : [];
      const stamps = (): string =>
        files.map((file) => linkStats(join(context.workspace.project, file))?.ctimeMs).join();
      const atStart = stamps();
      return () => stamps() !== atStart;
    },
    afterChecks: async () => projectSubject(context, await projectTree(context), before),
    async editedSince(seen) {
      if (!repo || before === undefined) return false;
      const others = [...state.work].flatMap(([other, work]) => (other !== id && work.spans) || []);
      const [{ after: explained } = { after: seen }] = joinSpans([{ before: "", after: seen }, ...others]);
      if ((await knownSpans(repo, [{ before: explained, after: tree }])).length === 0) return true;
      const own = new Set(await changedFiles(repo, { before, after: tree }));
      for (const span of spans) for (const file of await changedFiles(repo, span)) own.add(file);
      return (await changedFiles(repo, { before: explained, after: tree })).some((file) => own.has(file));
    },
    deliver: async () => ({}),
  };
}

/** A goal is judged on all its tasks' changes. Any other parent also takes on subtasks' edits that passed no gate. */
function spansToJudge(state: State, id: string): Span[] {
  const parts = changedParts(state, id).filter(({ status }) => status !== "done" || isGoal(state, id));
  return [...parts.map((part) => part.id), id].flatMap((each) => workOf(state, each).spans ?? []);
}

/** The tree before a task that recorded no span. Without git no task has spans, and the tree is only a hash. */
async function firstTree({ state, repo }: Context, id: string, now: string): Promise<string | undefined> {
  const { baseline: { tree } = {}, changed, spans } = workOf(state, id);
  if (!repo) return tree;
  // Its own turns changed nothing, so compare with the current tree and ignore others' edits.
  if (!spans && (changed === false || state.tasks.get(id)?.assignee === BOT)) return now;
  return tree && (await knownSpans(repo, [{ before: tree, after: now }])).length > 0 ? tree : undefined;
}
