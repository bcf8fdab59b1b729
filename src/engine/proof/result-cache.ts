import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { type Check, hasPassed } from "../../core/proof/test-result.ts";
import { digest } from "../../system/files/digest.ts";
import { ifPossible, listFolder, readJson, replaceCache } from "../../system/files/files.ts";
import type { CommandContext } from "../../turns/bot-command.ts";
import type { Subject } from "../../turns/folders/subject.ts";
import type { CheckResult } from "./run-check.ts";

const RESULTS_KEPT = 200;
const FOLDER_RESULT_LIFE_MS = 10 * 60_000;

/** `bases` are the commits that it had as `ROUNDS_BASE`. */
type Kept = CheckResult & { bases: string[] };

/** A result in the project's folder also depends on ignored files, so it is cached apart from a commit's. */
function pathOf(
  { workspace, settings }: CommandContext,
  { command }: Check,
  { tree, code }: Pick<Subject, "tree" | "code">,
): string {
  const { setup, copy, sandbox } = settings.config;
  const stamps = code && copy.map((path) => [path, ifPossible(() => statSync(join(workspace.project, path)).mtimeMs)]);
  return workspace.local("results", digest(JSON.stringify([tree, command, sandbox, code && [setup, stamps]])));
}

/** The cached result on these files, for comparison only. To skip a run, use `rememberedPass`. */
export const rememberedResult = (context: CommandContext, check: Check, subject: Subject): Kept | undefined =>
  readJson(pathOf(context, check, subject));

/** A check may test only what changed since its base, so a cached pass is valid only for the same base. */
export function rememberedPass(context: CommandContext, check: Check, subject: Subject): CheckResult | undefined {
  const { code } = subject;
  const kept = code && rememberedResult(context, check, subject);
  return kept && hasPassed(kept) && (code.base === code.commit || kept.bases.includes(code.base)) ? kept : undefined;
}

const isOfThisProcess = ({ startedAt }: CheckResult): boolean => startedAt >= performance.timeOrigin;

/** A commit's pass never expires. Its failure may have been fixed outside git, so a later process reruns it. */
export const isCurrent = (kept: CheckResult): boolean => hasPassed(kept) || isOfThisProcess(kept);

/** In the project's folder, the user may install or delete ignored files at any time. */
export const isCurrentInFolder = (kept: CheckResult): boolean =>
  isOfThisProcess(kept) && Date.now() - (kept.startedAt + kept.durationMs) < FOLDER_RESULT_LIFE_MS;

export function rememberResult(context: CommandContext, check: Check, subject: Subject, result: CheckResult): void {
  const earlier = rememberedResult(context, check, subject);
  const bases = [...(earlier && hasPassed(earlier) ? earlier.bases : []), ...(subject.code ? [subject.code.base] : [])];
  replaceCache(pathOf(context, check, subject), JSON.stringify({ ...result, bases }));

  const folder = context.workspace.local("results");
  const paths = listFolder(folder).map(({ name }) => join(folder, name));
  if (paths.length < 2 * RESULTS_KEPT) return;
  const newestFirst = paths.map((path) => ({ path, at: statSync(path).mtimeMs })).sort((a, b) => b.at - a.at);
  for (const { path } of newestFirst.slice(RESULTS_KEPT)) rmSync(path, { force: true });
}
