import { join } from "node:path";
import { liveTurns, type State } from "../../core/board/state.ts";
import { Failure } from "../../core/protocol/failure.ts";
import type { Workspace } from "../../store/workspace.ts";
import { editsSoFar } from "../../system/git/folder/edits-so-far.ts";
import { worktreesFolder } from "../../system/git/places.ts";
import { snapshot, spansDiff } from "../../system/git/snapshot.ts";
import { redact } from "../../system/secrets/redact.ts";
import { startingTree } from "../../turns/folders/watch-folder.ts";
import { repoOf } from "../repo.ts";
import { readLive } from "../run/live.ts";
import { type Diff, diffFiles } from "./diff-files.ts";

/** What a live turn has changed so far. */
export async function liveDiff(workspace: Workspace, state: State, id: string): Promise<Diff> {
  const turn = liveTurns(state).find((each) => each.id === id);
  if (!turn) throw new Failure("This turn has ended. Its task has the diff.");
  const repo = await repoOf(workspace);
  if (!repo) throw new Failure("A change is only recorded in a git project.");
  const worker = readLive(workspace)?.progress[id]?.worker;
  if (worker) throw new Failure(`Its files are on the worker ${worker} until the turn ends.`);

  const before = startingTree(workspace, turn);
  const patch =
    turn.place === "worktree"
      ? await editsSoFar(repo, join(worktreesFolder(repo), turn.agent))
      : await spansDiff(repo, before ? [{ before, after: await snapshot(repo) }] : []);
  const diff = diffFiles(patch);
  // Redact after parsing: one mask may replace several lines, which would break the hunk counts.
  for (const hunk of diff.files.flatMap(({ hunks }) => hunks)) hunk.lines = redact(hunk.lines.join("\n")).split("\n");
  return diff;
}
