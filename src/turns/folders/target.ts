import type { Event } from "../../core/board/event.ts";
import type { Subject } from "./subject.ts";

/** A reported task's work, as its gates see it, wherever it was done. For a goal it is the whole change. */
export interface Target {
  kind: "ready";
  work: Subject;
  /** The files without the change. Unset if nobody saw them. */
  before?: Subject;
  /** Puts any tree in a throwaway folder. Unset without git. */
  copyOf?(tree: string): Promise<Subject>;
  /**
   * Where others can write the work's files: starts to watch them, and gives the test of whether any was written since.
   */
  watch?(): Promise<() => boolean>;
  /** The work once its checks have run, as they may write files. */
  afterChecks(): Promise<Subject>;
  /** Whether the task's own files were edited since they were `tree`, other than by a task that has gates of its own. */
  editedSince(tree: string): Promise<boolean>;
  /** Makes the work part of its goal. `moved` means that other work landed meanwhile, and this target is out of date. */
  deliver(): Promise<{ commit?: string } | "moved">;
}

/** The work cannot be checked as it is. These events are recorded instead. */
export interface NotReady {
  kind: "not-ready";
  events: Event[];
}
