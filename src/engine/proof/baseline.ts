import type { Check } from "../../core/proof/test-result.ts";
import type { Head } from "../../system/git/places.ts";
import type { CommandContext } from "../../turns/bot-command.ts";
import type { Context } from "../../turns/context.ts";
import { projectTree } from "../../turns/folders/in-place.ts";
import { commitSubject, projectSubject, type Subject, whenFree } from "../../turns/folders/subject.ts";
import { isCurrent, isCurrentInFolder, rememberedResult, rememberResult } from "./result-cache.ts";
import { afterRetry, type CheckResult, runCheck } from "./run-check.ts";

/** A check's result before any work, on a commit or in the project's folder as it is now. It is cached. */
export async function baselineOf(
  context: Context,
  check: Check,
  where: Head | "project",
  signal: AbortSignal,
): Promise<CheckResult> {
  const subject =
    where === "project"
      ? projectSubject(context, await projectTree(context))
      : await commitSubject({ context, slot: 1, signal }, where);
  const askedAt = Date.now();
  const result = await baselineOn(context, check, subject, signal, subject.code ? isCurrent : isCurrentInFolder);
  if (where !== "project" || result.startedAt < askedAt) return result;
  // The check has just run and may have written files, so take the tree again: the work starts from that.
  const after = await projectTree(context);
  if (after !== subject.tree) rememberResult(context, check, { ...subject, tree: after }, result);
  return result;
}

/** A failed check is retried once, as a flaky baseline would excuse a real failure later. */
export function baselineOn(
  context: CommandContext,
  check: Check,
  subject: Subject,
  signal: AbortSignal,
  isUsable: (kept: CheckResult) => boolean = () => true,
): Promise<CheckResult> {
  return whenFree(context, subject, async () => {
    const kept = rememberedResult(context, check, subject);
    if (kept && isUsable(kept)) return kept;
    const run = () => runCheck(context, check, subject, { signal });
    const first = await run();
    const result = first.kind === "failed" ? afterRetry(first, await run()) : first;
    rememberResult(context, check, subject, result);
    return result;
  });
}
