import type { Advice } from "../../core/protocol/advice.ts";
import { Failure } from "../../core/protocol/failure.ts";
import type { Spend } from "../../core/protocol/outcome.ts";
import type { Limits } from "../../core/schedule/situation.ts";
import type { Ending } from "../../engine/engine.ts";
import type { Workspace } from "../../store/workspace.ts";
import { ifPossible, readJson, writeJson } from "../../system/files/files.ts";

export interface RunEnd {
  kind: Ending["kind"];
  reason?: string;
  advice?: Advice;
}

/** The terms of the latest run on this machine, and how it ended. */
export interface LastRun {
  pid: number;
  /** What `--budget` said. It holds until the run is over, through any restart. */
  budget?: number;
  limits?: Limits;
  subscription?: boolean;
  /** Unset while it is live, and if it was killed. */
  end?: RunEnd & { at: number; exitCode: number; spend: Spend };
}

const lastRunPath = (workspace: Workspace): string => workspace.local("last-run.json");

export const readLastRun = (workspace: Workspace): LastRun | undefined => readJson(lastRunPath(workspace));

export function keepLastRun(workspace: Workspace, run: Omit<LastRun, "pid">): void {
  // Ignore write errors: a full disk must not stop the run from printing how it ended.
  ifPossible(() => writeJson(lastRunPath(workspace), { pid: process.pid, ...run }));
}

export function endOf(ending: Ending): RunEnd {
  if (ending.kind !== "failed")
    return { kind: ending.kind, reason: ending.kind === "limit" ? ending.reason : undefined };
  const { kind, error } = ending;
  const reason = error instanceof Error ? error.message : String(error);
  return { kind, reason, advice: error instanceof Failure ? error.advice : undefined };
}

/** Worded to follow "the run". */
export function describeEnd({ kind, reason }: RunEnd): string {
  switch (kind) {
    case "finished":
      return "finished.";
    case "as-asked":
      return "stopped as asked.";
    case "waiting":
      return "ended waiting for you.";
    case "limit":
      return `stopped: ${reason}.`;
    case "interrupted":
      return "was stopped.";
    case "failed":
      return `failed: ${reason}`;
  }
}
