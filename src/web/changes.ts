import type { Context } from "hono";
import { streamSSE } from "hono/streaming";
import { type ChangeMarks, changeMarks } from "../api/dashboard/change-marks.ts";
import type { Workspace } from "../store/workspace.ts";

const POLL_MS = 60;

export type Part = keyof ChangeMarks;

/** Streams the names of the workspace's parts that have changed. The first event names them all. */
export function streamChanges(c: Context, workspace: Workspace): Response {
  return streamSSE(c, async (stream) => {
    for (let last: ChangeMarks | undefined; !stream.aborted; await stream.sleep(POLL_MS)) {
      const marks = changeMarks(workspace);
      const parts = (Object.keys(marks) as Part[]).filter((part) => marks[part] !== last?.[part]);
      last = marks;
      if (parts.length > 0) await stream.writeSSE({ data: JSON.stringify(parts), retry: 1000 });
    }
  });
}
