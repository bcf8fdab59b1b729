import type { Commit } from "../../core/board/event.ts";
import { readFrom } from "../../system/files/files.ts";
import { isReplica, JOURNAL, type Workspace } from "../workspace.ts";
import { parseCommit } from "./journal.ts";

/** The newest commits, as many as it takes for `enough` to hold. */
export function newestCommits(workspace: Workspace, enough: (commits: Commit[]) => boolean): Commit[] {
  if (isReplica(workspace.root)) return [];
  for (let size = 64 * 1024; ; size *= 8) {
    const bytes = readFrom(workspace.path(JOURNAL), -size);
    const whole = bytes.length < size;
    const lines = bytes
      .toString("utf8")
      .split("\n")
      .slice(whole ? 0 : 1, -1);
    const commits = lines.filter((line) => line.trim()).map(parseCommit);
    if (whole || enough(commits)) return commits;
  }
}
