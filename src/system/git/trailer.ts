/** Says which task a commit on a goal's branch lands or takes back. */
const TRAILER = /^Rounds-(Task|Undo): (\S+)/gm;

export type Verb = "Task" | "Undo";

export function withTrailer(message: string, verb: Verb, task: string): string {
  // Strip our trailers from the agent's text, so that it cannot forge one.
  const words = message.replaceAll(/^Rounds-\w+:.*\n?/gm, "").trim() || task;
  const endsInTrailers = /\n\n(?:[\w-]+-by: .+\n?)+$/i.test(words);
  return `${words}${endsInTrailers ? "\n" : "\n\n"}Rounds-${verb}: ${task}`;
}

/** Finds the trailer, which may not be last: a hook may have added its own. */
export function trailerOf(message: string): { verb: Verb; task: string } | undefined {
  const [, verb, task] = [...message.matchAll(TRAILER)].at(-1) ?? [];
  return task ? { verb: verb as Verb, task } : undefined;
}

/** Release 0.1.0 landed a task as a merge of the task's own branch, and named that branch after the task's id. */
export const mergesOwnBranch = (message: string): boolean => /^Rounds-Task: \S+ \S+$/m.test(message);
