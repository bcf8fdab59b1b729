import { judgeRun } from "../../core/proof/judge.ts";
import type { Check } from "../../core/proof/test-result.ts";
import { EXIT, Failure } from "../../core/protocol/failure.ts";
import { checksIn, parseGates } from "../../core/protocol/gate.ts";
import { firstFew } from "../../core/protocol/text/first-few.ts";
import { goalName } from "../../core/schedule/place.ts";
import { baselineOn } from "../../engine/proof/baseline.ts";
import { detectedCheck } from "../../engine/proof/detected.ts";
import { isCurrent } from "../../engine/proof/result-cache.ts";
import { guardUsersKeys } from "../../providers/start/extras.ts";
import { loadSettings } from "../../store/settings.ts";
import type { Workspace } from "../../store/workspace.ts";
import { mergeIfMoved } from "../../system/git/land-goal.ts";
import { type Repo, resolveRef } from "../../system/git/repo.ts";
import type { CommandContext } from "../../turns/bot-command.ts";
import { commitSubject } from "../../turns/folders/subject.ts";
import { SetupFailed } from "../../turns/folders/worktree.ts";
import { guardKeys, keyReferences } from "../../turns/keys.ts";
import { hasSandbox } from "../../turns/permissions.ts";
import { refuseUnconfirmed } from "../run/consent.ts";
import { askAnAgent } from "./refusal.ts";

/** The slot of the check folder. A live run's gates use slots from 1 up, so they never collide with this. */
const OWN_SLOT = 0;
const FAILURES_SHOWN = 10;
const OUTPUT_LINES = 30;

/**
 * If the user's branch has moved since the goal began, nobody has checked the two together. This does, in a folder of
 * the bot's, and throws a `Failure` if the merge has a failure that neither side has alone. `say` is told of each check.
 */
export async function checkMerge(
  workspace: Workspace,
  repo: Repo,
  plan: { goal: string; tip: string; target: string },
  say: (text: string) => void = () => {},
): Promise<void> {
  const { goal, tip, target } = plan;
  const merge = await mergeIfMoved(repo, goal, tip);
  if (!merge) return;
  const context: CommandContext = { workspace, repo, settings: loadSettings(workspace), emit() {} };
  const checks = await checksFor(context);
  if (checks.length === 0)
    return say(`${target} has moved since this work began, and there is no check for the merge.`);
  await refuseUnconfirmed(workspace, context.settings);
  guardKeys(keyReferences(context.settings));
  guardUsersKeys();

  const opening = { context, slot: OWN_SLOT, signal: new AbortController().signal };
  const refuse = (fault: string, ...details: string[]): never => {
    const name = goalName(goal);
    const found = [`Nothing was merged: ${fault}.`, ...details].join("\n");
    const lines = [
      found,
      ...askAnAgent(plan, "Make the checks pass"),
      `Or merge it as it is: rounds land ${name} --skip-checks`,
    ];
    throw new Failure(lines.join("\n"), EXIT.waiting, { fault: found, wayOut: { kind: "fix-merge", goal, target } });
  };
  for (const check of checks) {
    say(`${target} has moved since this work began. Running check:${check.name} on the merge.`);
    const runOn = async (commit: string, base?: string) =>
      baselineOn(context, check, await commitSubject(opening, commit, base), opening.signal, isCurrent).catch(
        (error) => {
          if (!(error instanceof SetupFailed)) throw error;
          return refuse(`the set-up (${error.line}) fails, so the merge cannot be checked`, endOf(error.output));
        },
      );
    const run = await runOn(merge.commit, merge.head);
    if (judgeRun(run).outcome !== "failed") continue;
    const sides = [judgeRun(run, await runOn(tip)), judgeRun(run, await runOn(merge.head))];
    const [ofGoal = [], ofUser = []] = sides.map(({ failures }) => failures);
    const fresh = ofGoal.filter((failure) => ofUser.includes(failure));
    const isInherited =
      sides.some(({ outcome }) => outcome !== "failed") ||
      (fresh.length === 0 && ofGoal.length > 0 && ofUser.length > 0);
    if (!isInherited)
      refuse(
        `check:${check.name} fails on the merge of ${goal} into ${target}`,
        ...firstFew(fresh, FAILURES_SHOWN, (name) => `  ${name}`),
        endOf(run.output),
      );
    say(`check:${check.name} fails on the merge, but only as it does without it.`);
  }
  if ((await resolveRef(repo, "HEAD")) !== merge.head) await checkMerge(workspace, repo, plan, say);
}

async function checksFor({ settings: { config }, workspace }: CommandContext): Promise<Check[]> {
  const names = checksIn(parseGates([...new Set([...config.gates, ...config.goal_gates])]));
  const detected =
    config.unset.checks && config.unset.gates && hasSandbox(config) && (await detectedCheck(workspace.project));
  return detected ? [detected] : names.map((name) => ({ name, command: config.checks[name] ?? "" }));
}

const endOf = (output: string): string => output.split("\n").slice(-OUTPUT_LINES).join("\n").replaceAll(/^/gm, "  | ");
