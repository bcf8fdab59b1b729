import type { Event, Verdict } from "../../core/board/event.ts";
import { evidenceOf } from "../../core/board/evidence.ts";
import { block, DETECTED_CHECK, finish, gatesLeft, gatesOf, sendBack } from "../../core/board/gates.ts";
import { goalBranchOf } from "../../core/board/parts.ts";
import { workOf } from "../../core/board/state.ts";
import type { CheckRecord } from "../../core/proof/evidence.ts";
import { checkGate, checksIn } from "../../core/protocol/gate.ts";
import { BOT } from "../../core/protocol/message/message.ts";
import type { Task } from "../../core/protocol/task.ts";
import type { Context } from "../../turns/context.ts";
import { branchTarget } from "../../turns/folders/branch-target.ts";
import { projectTarget } from "../../turns/folders/project-target.ts";
import type { Opening } from "../../turns/folders/subject.ts";
import { commandsOf } from "../proof/pinned-checks.ts";
import { type Checked, runChecks } from "./check.ts";

/** Runs the checks that come next for a reported task and, if no other gate is left, delivers it. */
export async function runGates(context: Context, id: string, slot: number, signal: AbortSignal): Promise<void> {
  const task = context.state.tasks.get(id);
  if (!task) return;
  const gateState = (): string => {
    const now = context.state.tasks.get(id);
    return JSON.stringify([workOf(context.state, id).report?.id, now && gatesLeft(context.state, now)]);
  };
  const atStart = gateState();
  // Discard the result if the user cancelled, reassigned or waived while the gates ran.
  const stands = (): boolean => gateState() === atStart;
  const events = await passGates({ context, slot, signal }, task, stands);
  if (stands()) context.store.commit(events);
}

async function passGates(opening: Opening, task: Task, stands: () => boolean, isRerun = false): Promise<Event[]> {
  const { context } = opening;
  const { state } = context;
  const { id } = task;
  const goal = goalBranchOf(state, id);
  const target = await (goal ? branchTarget(opening, task, goal) : projectTarget(opening, task));
  if (target.kind === "not-ready") return target.events;

  // A verdict is valid for one tree. If the tree has changed, the checks are rerun, and so are reviews if the task's
  // own files differ.
  const { tree: judged = target.work.tree, passed = [] } = workOf(state, id).report ?? {};
  const moved = judged !== target.work.tree;
  const gates = gatesOf(state, task);
  const wasReviewed = gates.some(({ kind, name }) => kind !== "check" && passed.includes(name));
  if (moved && wasReviewed && (await target.editedSince(judged)))
    return [{ kind: "verdicts-expired", id, tree: target.work.tree }];

  const waitsAt = gates.findIndex(({ kind, name }) => kind !== "check" && !passed.includes(name));
  const due = checksIn(
    (waitsAt < 0 ? gates : gates.slice(0, waitsAt)).filter(({ name }) => moved || !passed.includes(name)),
  );
  const unknown = due.find((check) => check !== DETECTED_CHECK && commandsOf(context, id, check).length === 0);
  if (unknown) {
    const text = `check:${unknown} was taken out of bot/config.yaml. Put it back, or waive it`;
    return block(state, task, { kind: "fault", text });
  }

  let events: Event[] = [];
  let evidence = evidenceOf(state, id);
  if (due.length > 0) {
    const wasWritten = await target.watch?.();
    const checked = await runChecks(opening, task, target, due);
    evidence = checked.evidence;
    events = eventsOf(id, checked, (await target.afterChecks()).tree);
    // The checks passed on other files than these, as when the user stashed and popped meanwhile. They run only once more,
    // since a check that formats the files may write them every time.
    if (!checked.rejection && !isRerun && wasWritten?.()) return passGates(opening, task, stands, true);
    if (checked.rejection) {
      const { check, ...feedback } = checked.rejection;
      return [
        ...events,
        ...sendBack(state, task, { ...feedback, source: { kind: "gate", gate: checkGate(check).name } }),
      ];
    }
  }
  if (waitsAt >= 0 || !stands()) return events;
  const delivered = await target.deliver();
  if (delivered === "moved") return passGates(opening, task, stands);
  const { commit } = delivered;
  if (commit) events.push({ kind: "task-landed", id, commit });
  return [...events, ...finish(state, task, Date.now(), { commit, evidence })];
}

function eventsOf(id: string, { evidence, names, rejection }: Checked, tree: string): Event[] {
  const { changed, checks, testFiles, testsChanged, report } = evidence;
  const judged = (name: string): Event => {
    const record = checks.findLast((each) => each.name === name);
    const refused = rejection?.check === name;
    const verdict = refused ? "failed" : verdictOf(record);
    const text = refused ? rejection.evidence : verdict === "flaky" ? record?.output : undefined;
    return { kind: "gate-judged", id, gate: checkGate(name).name, by: BOT, verdict, evidence: text, report, tree };
  };
  return [{ kind: "checks-run", id, changed, checks, testFiles, testsChanged }, ...names.map(judged)];
}

function verdictOf(record?: CheckRecord): Verdict {
  if (!record) return "no-tests";
  return record.cached && ["passed", "flaky"].includes(record.outcome) ? "cached" : record.outcome;
}
