import { groupBy } from "../../core/board/group-by.ts";
import type { Task } from "../../core/protocol/task.ts";
import { oneLine } from "../../core/protocol/text/plain-text.ts";

/** One line for each concern, with all the tasks that have it. */
export const concernLines = (tasks: Pick<Task, "id" | "concerns">[]): string[] =>
  [...groupBy(tasks, ({ concerns }) => (concerns ? [concerns] : []))].map(
    ([concerns, having]) =>
      `${having.map(({ id }) => id).join(", ")} ${having.length > 1 ? "have" : "has"} concerns: ${oneLine(concerns, 400)}`,
  );
