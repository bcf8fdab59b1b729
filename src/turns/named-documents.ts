import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { flowOf, type State, workOf } from "../core/board/state.ts";
import { isDocument } from "../core/protocol/documents.ts";
import { ifPossible, readOrEmpty } from "../system/files/files.ts";
import { isInside } from "../system/files/folders.ts";
import { redact } from "../system/secrets/redact.ts";

const MOST_DOCUMENTS = 3;

/**
 * For a workflow that the user started at a later stage: the project's documents that their goal names. They are read
 * from the project's folder, since a spec that was never committed is on no branch.
 */
export function namedDocuments(project: string, state: State, task = ""): { path: string; text: string }[] {
  const goal = flowOf(state, task)?.from && state.tasks.get(workOf(state, task).root ?? "");
  if (!goal) return [];
  const words = `${goal.title}\n${goal.notes ?? ""}`;
  const quoted = [...words.matchAll(/["'`]([^"'`\n]+)["'`]/g)].map(([, path = ""]) => path);
  const bare = words.split(/[\s"'`()<>[\],;]+/).map((word) => word.replace(/^@|[.:!?]+$/g, ""));
  return [...new Set([...quoted, ...bare])]
    .filter(isDocument)
    .flatMap((path) => {
      const file = ifPossible(() => realpathSync(resolve(project, path)));
      const text = file && isInside(realpathSync(project), file) && readOrEmpty(file);
      return text ? [{ path, text: redact(text) }] : [];
    })
    .slice(0, MOST_DOCUMENTS);
}
