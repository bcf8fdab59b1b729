import type { WorkerInfo } from "../wire.ts";
import type { Clone } from "./clone.ts";

/** What the parts of a worker share. */
export interface WorkerContext {
  /** Its own folder, which holds the clone and the workspace replicas. */
  folder: string;
  info: WorkerInfo;
  clone: Clone;
  say(text: string): void;
}
