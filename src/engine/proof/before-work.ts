import { alert } from "../../core/board/event.ts";
import { gatesOf } from "../../core/board/gates.ts";
import { takesDefaultGates } from "../../core/board/parts.ts";
import { workOf } from "../../core/board/state.ts";
import type { Turn } from "../../core/board/turn.ts";
import type { Baseline } from "../../core/board/work.ts";
import { namesOf } from "../../core/proof/evidence.ts";
import { type Check, failedIn, hasPassed, labelOf } from "../../core/proof/test-result.ts";
import { checksIn } from "../../core/protocol/gate.ts";
import { USER } from "../../core/protocol/message/message.ts";
import { heads } from "../../system/git/branches.ts";
import type { Context } from "../../turns/context.ts";
import { projectTree } from "../../turns/folders/in-place.ts";
import { commitSubject } from "../../turns/folders/subject.ts";
import { baselineOf } from "./baseline.ts";
import { detectedCheck, detectsChecks } from "./detected.ts";
import { commandsOf, pinChecks } from "./pinned-checks.ts";
import { rememberedResult } from "./result-cache.ts";

/**
 * Before a task's first turn, records its checks' commands and which already fail. In place they must run now, while
 * the folder is untouched. For a branch they can run later, so only cached results are used.
 */
export async function takeBaseline(
  context: Context,
  { task: id = "", kind, place }: Turn,
  folder: string,
  signal: AbortSignal,
): Promise<void> {
  const { state, settings } = context;
  const { config } = settings;
  const task = state.tasks.get(id);
  const { baseline: taken, changed, branch } = workOf(state, id);
  if (!task || kind !== "execute" || taken || changed) return;
  const detects = takesDefaultGates(state, task) && detectsChecks(config);
  const names = checksIn(gatesOf(state, task));
  if (names.length === 0 && !detects) return;

  const detected = detects ? await detectedCheck(folder) : undefined;
  pinChecks(context, id, detected?.command);
  const checks: Check[] = names.flatMap((name) => commandsOf(context, id, name).map((command) => ({ name, command })));
  if (detected) checks.push(detected);

  const inPlace = place === "in-place" || (!branch && !!task.outputs);
  const start = branch && checks.length > 0 && (await commitSubject({ context, slot: 1, signal }, heads(branch.goal)));
  const failing: Baseline["failing"] = [];
  for (const check of checks) {
    const result = inPlace
      ? await baselineOf(context, check, "project", signal)
      : start && rememberedResult(context, check, start);
    if (!result || hasPassed(result)) continue;
    const tests = failedIn(result.tests).map(labelOf);
    failing.push({ check: check.name, failures: namesOf(tests.length > 0 ? tests : result.failureLines) });
  }

  const known = [...state.work.values()].flatMap(({ baseline }) => baseline?.failing.map(({ check }) => check) ?? []);
  const news = failing.filter(({ check }) => !known.includes(check));
  const baseline = { tree: inPlace ? await projectTree(context) : undefined, failing, detects: detects || undefined };
  context.store.commit([
    { kind: "baseline-taken", id, baseline },
    ...news.map(({ check }) =>
      alert(USER, `The check ${check} already fails without any work on ${id}, so only new failures hold a task back.`),
    ),
  ]);
}
