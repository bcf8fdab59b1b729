import { EXIT, Failure } from "../../core/protocol/failure.ts";
import { grantRule } from "../../core/protocol/settings/sandbox.ts";
import { firstFew } from "../../core/protocol/text/first-few.ts";
import type { PreflightOptions } from "../../engine/start/preflight.ts";
import { powersOf, untrustedPowers } from "../../engine/start/trust.ts";
import type { Settings } from "../../store/settings.ts";
import type { Workspace } from "../../store/workspace.ts";
import type { Context } from "../../turns/context.ts";
import { IGNORE_FILE_NAMES } from "../install/lint-exemptions.ts";
import { readManifest } from "../install/manifest.ts";
import { repoOf } from "../repo.ts";
import { allow } from "../team/allow.ts";
import type { RunObserver, RunRequest } from "./run.ts";

export const FROM_ELSEWHERE = "This workspace came from elsewhere, and would run or allow these:";

/** Asks the user to confirm a cloned workspace's commands, and rejects any that a pull adds during the run. */
export async function confirmPowers(context: Context, { yes }: RunRequest, { confirm }: RunObserver): Promise<void> {
  const { workspace, settings, repo } = context;
  context.ports.vet = async (changed) => {
    const news = powersOf(changed).filter((power) => !powersOf(context.settings).includes(power));
    if (news.length > 0 && (await untrustedPowers(workspace, changed, repo)))
      throw new Failure(`Settings from elsewhere (${news.join("; ")}) wait for a new run to confirm them.`);
  };
  const untrusted = await untrustedPowers(workspace, settings, repo);
  if (!untrusted) return;
  const list = [FROM_ELSEWHERE, ...untrusted.powers].join("\n  ");
  if (!yes && !(await confirm?.(`${list}\nGo on?`)))
    throw new Failure(`${list}\nTo confirm them, run again with --yes.`, EXIT.waiting, {
      fault: list,
      wayOut: { kind: "trust" },
    });
  untrusted.confirm();
}

/** For a session on the user's terminal, which has no way to show a cloned workspace's commands first. */
export async function refuseUnconfirmed(workspace: Workspace, settings: Settings): Promise<void> {
  if (!(await untrustedPowers(workspace, settings, await repoOf(workspace)))) return;
  const fault = "This workspace came from elsewhere, and its commands are not confirmed.";
  throw new Failure(`${fault} See and confirm them with: rounds run`, EXIT.waiting, {
    fault,
    wayOut: { kind: "trust" },
  });
}

/** Of these uncommitted files, those that `rounds init` did not write. */
export function usersChanges(root: string, dirty: string[]): string[] {
  const { skills } = readManifest(root);
  return dirty.filter((file) => !(file in skills) && !IGNORE_FILE_NAMES.includes(file));
}

export const someFiles = (files: string[]): string => firstFew(files, 8, String).join(", ");

/** Whether a new goal branch takes uncommitted changes along. It asks once, unless the start screen already has. */
export function changesPolicy(
  context: Context,
  { changes, yes }: RunRequest,
  { confirm }: RunObserver,
): (dirty: string[]) => Promise<boolean> {
  let takes = changes && changes === "take";
  return async (dirty) => {
    const files = usersChanges(context.workspace.root, dirty);
    if (files.length === 0) return false;
    const list = `Work starts from your last commit, and these changes are not in it: ${someFiles(files)}.`;
    if (!yes) takes ??= await confirm?.(`${list}\nTake them along?`);
    if (takes === undefined) context.note(`${list} They are left behind. To take them along, use --take-changes.`);
    takes ??= false;
    return takes;
  };
}

/** Running outside the sandbox needs an explicit answer to this question. `--yes` does not grant it. */
export function outsidePolicy(workspace: Workspace, { confirm }: RunObserver): PreflightOptions["askOutside"] {
  return async (question, grant) => {
    const yes = !!(await confirm?.(question));
    if (yes) allow(workspace, grantRule(grant));
    return yes;
  };
}
