/** What one run, or one command, has found out and need not find out again. Nothing here outlives the process. */
export class RunState {
  /** The goal branches that have been made ready. */
  readonly readyGoals = new Set<string>();
}
