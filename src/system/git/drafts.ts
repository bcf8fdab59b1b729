import { ownRecord } from "./branches.ts";
import type { Repo } from "./repo.ts";
import { git, items } from "./run.ts";

/** A commit of a task's that the hooks have not passed: the bot's save of unfinished work, or one that the user made. */
export interface Draft {
  parents: string[];
  message: string;
}

/** The last line of the bot's drafts. */
const MARK = "Rounds-Draft:";

export const draftMessage = (message: string, unresolved: string[]): string =>
  `${message.trim()}\n\n${MARK} ${unresolved.length > 0 ? JSON.stringify(unresolved) : "hooks not run"}\n`;

/** The files that a commit with this message was saved with conflict markers in. */
export function unresolvedIn(message: string): string[] {
  const mark = markOf(message);
  return mark?.startsWith("[") ? JSON.parse(mark) : [];
}

/** The drafts that end at `tip`, newest first. What a goal or the user has taken in is no longer a draft. */
export async function draftsUpTo(repo: Repo, tip: string, branch?: string): Promise<Draft[]> {
  const hooked = branch && ownRecord(repo, branch)?.hooked;
  if (hooked === tip) return [];
  const goals = ["--exclude=rounds/task/*", "--exclude=rounds/saved/*", "--branches=rounds/*"];
  // The user may have the task's own branch checked out, so HEAD counts only where the branch's start is not known.
  const range = [tip, "--not", hooked || "HEAD", ...goals];
  const flags = ["-z", "--ignore-missing", "--first-parent", "--min-parents=1", "--format=%P%n%B"];
  return items(await git(repo.top, ["log", ...flags, ...range, "--"])).map((entry) => {
    const end = entry.indexOf("\n");
    return { parents: entry.slice(0, end).split(" "), message: entry.slice(end + 1) };
  });
}

/** Adds the user's own draft messages to the message of the commit that replaces the drafts. */
export function withTheirWords(message: string, drafts: Draft[]): string {
  const theirs = drafts.filter((draft) => markOf(draft.message) === undefined).toReversed();
  const trailers = /\n\nRounds-Task: \S+\s*$/.exec(message)?.[0] ?? "";
  const words = message.slice(0, message.length - trailers.length);
  return [words, ...theirs.map((draft) => draft.message.trim())].join("\n\n") + trailers;
}

function markOf(message: string): string | undefined {
  const last = message.trimEnd().split("\n").at(-1);
  return last?.startsWith(MARK) ? last.slice(MARK.length).trim() : undefined;
}
