import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { type Feedback, flowOf, type State } from "../../core/board/state.ts";
import { failedBefore, stageOf } from "../../core/board/workflow/guard.ts";
import { fill } from "../../core/board/workflow/template.ts";

/** Why a stage's `document` will not do. People read it long after the board's own warning has gone by. */
export function documentFault(state: State, id: string, folder: string): Feedback | undefined {
  const task = state.tasks.get(id);
  const document = task && stageOf(state, task)?.document;
  if (!task || !document) return undefined;
  const path = fill(document, flowOf(state, id)?.values ?? {});
  const file = join(folder, path);
  const text = statSync(file, { throwIfNoEntry: false })?.isFile() && readFileSync(file, "utf8").trim();
  if (!text) return { cause: `${path} is missing or empty`, evidence: "" };
  const unnamed = failedBefore(state, task).filter((failed) => !text.includes(failed.id));
  if (unnamed.length === 0) return undefined;
  const evidence = unnamed.map((failed) => `${failed.id} (${failed.title})`).join("\n");
  return { cause: `the result is partial, and ${path} must name what failed, with its id`, evidence };
}
