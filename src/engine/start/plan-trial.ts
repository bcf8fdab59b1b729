import { workOf } from "../../core/board/state.ts";
import type { Check } from "../../core/proof/test-result.ts";
import { checksIn } from "../../core/protocol/gate.ts";
import { detectProject } from "../../system/detect/detect.ts";
import { readBranch } from "../../system/git/refs.ts";
import type { Context } from "../../turns/context.ts";
import { carryInPlaceWork } from "../../turns/folders/carry-in-place.ts";
import { detectedCheck, detectsChecks } from "../proof/detected.ts";
import { gatesAhead } from "./gates-ahead.ts";
import type { Untouched } from "./trial.ts";

/** What to try for a task, on its goal's branch or else in place. Undefined if there is nothing to run, or the code is no longer untouched. */
export async function planTrial(
  context: Context,
  task: string,
  goal?: string,
): Promise<{ checks: Check[]; where: Untouched } | undefined> {
  const { repo, state, workspace } = context;
  const { config } = context.settings;
  const { root = task } = workOf(state, task);
  if ([...state.work].some(([id, work]) => work.changed && (id === task || work.root === root))) return undefined;
  const names = [...new Set(checksIn(gatesAhead(context, task)))];
  const checks: Check[] = names.flatMap((name) => (config.checks[name] ? { name, command: config.checks[name] } : []));
  const detected = detectsChecks(config) ? await detectedCheck(workspace.project) : undefined;
  if (detected) checks.push(detected);
  if (!goal || !repo) return checks.length > 0 ? { checks, where: "project" } : undefined;
  if (checks.length === 0 && !(config.setup ?? (await detectProject(workspace.project)).setup)) return undefined;
  await carryInPlaceWork(context, task, goal);
  const where = await readBranch(repo, goal);
  return where && { checks, where };
}
