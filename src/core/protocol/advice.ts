/** A way out of a failure that the dashboard has a control for. */
export type WayOut =
  /** `option` is a choice of the start that avoids the fault. */
  | { kind: "start-again"; option?: StartOption }
  /** Confirm what a workspace from elsewhere would run. */
  | { kind: "trust" }
  /** Join the live run on its terms, or stop it. */
  | { kind: "join-or-stop" }
  | { kind: "wait-or-stop" }
  | { kind: "move-files" }
  /** `stash` is the git command that sets the user's changes aside instead, if git can. */
  | { kind: "commit-changes"; stash?: string }
  /** `goal` is the goal's branch, and `target` is the user's. */
  | { kind: "fix-merge"; goal: string; target: string }
  /** `git merge` refuses to start while anything is staged. */
  | { kind: "resolve-conflict"; goal: string; target: string; hasStaged: boolean };

export type StartOption = "take-changes" | "in-place";

/** A failure in parts, for a caller that words the way out itself. `fault` names no command or flag of `rounds`. */
export interface Advice {
  fault: string;
  wayOut: WayOut;
}
