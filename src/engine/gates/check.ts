import { changedAnything, evidenceOf, reasonsForTests } from "../../core/board/evidence.ts";
import { DETECTED_CHECK, mustMend } from "../../core/board/gates.ts";
import { changedParts, isGoal } from "../../core/board/parts.ts";
import { including } from "../../core/board/patch.ts";
import { isOpen, type State, workOf } from "../../core/board/state.ts";
import type { CheckRecord, Evidence } from "../../core/proof/evidence.ts";
import { type Rejection, rejectionOf } from "../../core/proof/rejection.ts";
import type { Check } from "../../core/proof/test-result.ts";
import { checkGate } from "../../core/protocol/gate.ts";
import { USER } from "../../core/protocol/message/message.ts";
import type { Task } from "../../core/protocol/task.ts";
import { type Opening, whenFree } from "../../turns/folders/subject.ts";
import type { Target } from "../../turns/folders/target.ts";
import { SetupFailed } from "../../turns/folders/worktree.ts";
import { hasSandbox } from "../../turns/permissions.ts";
import { detectedIn } from "../proof/detected.ts";
import { commandsOf, detectedBefore, testGlobsOf } from "../proof/pinned-checks.ts";
import { type Proving, proveCheck } from "../proof/prove-check.ts";

const TEST_FILES_KEPT = 200;

export interface Checked {
  evidence: Evidence;
  /** The checks that were reached. */
  names: string[];
  rejection?: Rejection;
}

/** Runs a task's checks in order, up to the first that fails. */
export async function runChecks(opening: Opening, task: Task, target: Target, names: string[]): Promise<Checked> {
  const { context } = opening;
  const { state } = context;
  const { id } = task;
  const earlier = evidenceOf(state, id);
  const evidence: Evidence = {
    ...earlier,
    changed: hasChanged(state, id, target),
    testsChanged: reasonsForTests(state, id),
    checks: earlier.checks.filter(({ name }) => !names.includes(name)),
  };
  const { root, report } = workOf(state, id);
  const proving: Proving = {
    ...opening,
    target,
    globs: testGlobsOf(context, id),
    whole: root === id || !isOpen(state, root),
    explained: { tests: !!evidence.testsChanged, failing: !!evidence.alreadyFailing },
  };

  const reached: string[] = [];
  for (const name of names) {
    if (evidence.checks.some(({ outcome }) => outcome === "failed")) break;
    reached.push(name);
    try {
      for (const { check, isNew } of await checksFor(proving, id, name)) {
        const { record, files } = await proveCheck(
          isNew ? { ...proving, target: { ...target, before: undefined } } : proving,
          check,
        );
        evidence.checks.push(record);
        evidence.testFiles = including(evidence.testFiles, ...files).slice(0, TEST_FILES_KEPT);
      }
    } catch (error) {
      evidence.checks.push(await brokenSetup(proving, name, error));
    }
  }
  const rejection = rejectionOf(evidence, {
    mustPass: names.filter((name) => mustMend(task, name)),
    needReason: names.filter((name) => root === id || task.gates?.includes(checkGate(name).name)),
    byUser: report?.by === USER,
  });
  return { evidence, names: reached, rejection };
}

/** Prefers comparing trees to what the turns recorded, except for what snapshots omit, such as a submodule's files. */
function hasChanged(state: State, id: string, { before, work }: Target): boolean {
  const { changed, spans, branch } = workOf(state, id);
  if (!before) return changedAnything(state, id);
  if (before.tree !== work.tree || (changed && !spans && !branch)) return true;
  return isGoal(state, id) && changedParts(state, id).length > 0;
}

/** `isNew`: the task brought the project's first tests, so there is no baseline. */
async function checksFor(
  { context, target }: Proving,
  id: string,
  name: string,
): Promise<{ check: Check; isNew?: boolean }[]> {
  const commands = commandsOf(context, id, name);
  if (commands.length > 0 || name !== DETECTED_CHECK) return commands.map((command) => ({ check: { name, command } }));
  if (!hasSandbox(context.settings.config)) return [];
  // Prefer the check detected before the task, so that a task cannot escape it by deleting the script.
  const known = detectedBefore(context, id);
  if (known) return [{ check: { name, command: known, detected: true } }];
  const check = await detectedIn(context, target.work);
  return check ? [{ check, isNew: true }] : [];
}

/**
 * Handles a failed `setup`. The task may have broken it, as with a bad lockfile. If it fails without the task's change
 * too, the user has to fix it.
 */
async function brokenSetup({ context, target }: Proving, name: string, error: unknown): Promise<CheckRecord> {
  if (!(error instanceof SetupFailed)) throw error;
  const { before, work } = target;
  if (before) await whenFree(context, before, () => before.open());
  return {
    name,
    command: error.line,
    tree: work.tree,
    startedAt: Date.now(),
    durationMs: 0,
    outcome: "failed",
    output: `The set-up failed on this work.\n${error.output}`,
    changes: [],
  };
}
