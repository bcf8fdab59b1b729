import type { Context } from "hono";
import { streamSSE } from "hono/streaming";
import { type ChangeMarks, pulseOf } from "../api/dashboard/change-marks.ts";
import type { Workspace } from "../store/workspace.ts";

const LOOK_EVERY_MS = 60;

export type Part = keyof ChangeMarks;

/** Names the parts of the workspace that have changed, for as long as the page listens. At first that is all of them. */
export function streamChanges(c: Context, workspace: Workspace): Response {
  return streamSSE(c, async (stream) => {
    for (let last: ChangeMarks | undefined; !stream.aborted; await stream.sleep(LOOK_EVERY_MS)) {
      const pulse = pulseOf(workspace);
      const parts = (Object.keys(pulse) as Part[]).filter((part) => pulse[part] !== last?.[part]);
      last = pulse;
      if (parts.length > 0) await stream.writeSSE({ data: JSON.stringify(parts), retry: 1000 });
    }
  });
}
