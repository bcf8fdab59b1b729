import type { Commit } from "../board/event.ts";
import { readFrom } from "./files.ts";
import { JOURNAL, type Workspace } from "./workspace.ts";

const NEWLINE = 0x0a;

/** The commits whose line holds this text. It parses no other line, and trusts the journal as `loadState` found it. */
export function commitsMentioning(workspace: Workspace, text: string): Commit[] {
  const bytes = readFrom(workspace.path(JOURNAL), 0);
  const commits: Commit[] = [];
  for (let at = bytes.indexOf(text); at >= 0; ) {
    const end = bytes.indexOf(NEWLINE, at);
    if (end < 0) break;
    commits.push(JSON.parse(bytes.toString("utf8", bytes.lastIndexOf(NEWLINE, at) + 1, end)));
    at = bytes.indexOf(text, end);
  }
  return commits;
}

/** The newest commits, as many as it takes for `enough` to hold. */
export function newestCommits(workspace: Workspace, enough: (commits: Commit[]) => boolean): Commit[] {
  for (let size = 64 * 1024; ; size *= 8) {
    const bytes = readFrom(workspace.path(JOURNAL), -size);
    const whole = bytes.length < size;
    const lines = bytes
      .toString("utf8")
      .split("\n")
      .slice(whole ? 0 : 1, -1);
    const commits = lines.filter((line) => line.trim()).map((line) => JSON.parse(line) as Commit);
    if (whole || enough(commits)) return commits;
  }
}
