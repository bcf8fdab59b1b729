import { type Command, Option } from "commander";
import { detach } from "../../api/run/detach.ts";
import { dryRun } from "../../api/run/dry-run.ts";
import { goalTask } from "../../api/run/goal.ts";
import type { RunRequest } from "../../api/run/run.ts";
import { approveWorkflowAgents } from "../../api/start/apply-start.ts";
import { planStart } from "../../api/start/plan-start.ts";
import { EXIT, Failure } from "../../core/protocol/failure.ts";
import { findWorkspace } from "../../store/workspace.ts";
import { count } from "../options.ts";
import { confirm, onTerminal } from "../prompt.ts";
import { onQueue, queueOption } from "../queue.ts";
import { runInBackground } from "../run/background.ts";
import { type DeliveryFlags, deliverJoined, prepareDelivery, withDeliveryOptions } from "../run/delivery.ts";
import { alreadyLive, runHere } from "../run/foreground.ts";
import { type GoalFlags, readGoal, withGoalOptions } from "../run/goal.ts";
import { joinRun } from "../run/join.ts";
import { withLimitOptions } from "../run/limits.ts";
import { offerLanding } from "../run/offer-landing.ts";
import { confirmStart, presetChoices, showsScreen, workspaceFor } from "../run/start.ts";
import { showDetached } from "../show/detached.ts";
import { showDryRun } from "../show/dry-run.ts";
import { showFileReading } from "../show/goal-file.ts";
import { showStart } from "../show/start.ts";
import { showSummary } from "../show/summary.ts";
import { print, report, warn } from "../terminal.ts";

export interface RunFlags
  extends GoalFlags,
    DeliveryFlags,
    Pick<RunRequest, "rounds" | "parallel" | "isolate" | "budget" | "until" | "yes"> {
  inPlace?: boolean;
  watch?: boolean;
  retryNow?: boolean;
  detach?: boolean;
  background?: string;
  dryRun?: boolean;
  json?: boolean;
  takeChanges?: boolean;
  leaveChanges?: boolean;
  queue?: string;
  repo?: string;
}

export function register(program: Command): void {
  const command = withGoalOptions(program.command("run").description("run rounds until nothing is left to do"));
  withLimitOptions(withDeliveryOptions(command))
    .option("--rounds <n>", "stop after this many rounds", count)
    .option("--parallel <n>", "turns at a time, each in a worktree", count)
    .option("--isolate", "work on branches, whatever the config says, in turns by hand too")
    .addOption(
      new Option("--in-place", "work in the project's folder, and not on a branch").conflicts(["isolate", "queue"]),
    )
    .option("--watch", "when nothing is left, sleep until a message arrives, and follow pull requests")
    .option("--detach", "run in the background, and wait there for your answers")
    .addOption(new Option("--background <handover>").hideHelp())
    .option("--retry-now", "try a provider that is paused for its usage limit")
    .option("--dry-run", "show who would be started, why and how, and start nothing")
    .addOption(new Option("--json", "with --dry-run: print JSON").implies({ dryRun: true }))
    .option("-y, --yes", "say yes to the start screen, and ask nothing")
    .option("--take-changes", "isolated work starts with your uncommitted changes")
    .addOption(new Option("--leave-changes", "isolated work starts without them").conflicts("takeChanges"))
    .addOption(queueOption("hand execute turns and checks to the workers on this Redis"))
    .option("--repo <remote>", "with --queue: the git remote that code travels through (default: origin)")
    .action((words: string[], { queue, ...flags }: RunFlags) => {
      if (queue) return onQueue().run(words, { ...flags, queue });
      if (flags.repo) throw new Failure("--repo is for a run on workers. Add --queue, or leave it out.", EXIT.usage);
      return runCommand(words, flags);
    });
}

export async function runCommand(words: string[], flags: RunFlags, remote?: RunRequest["remote"]): Promise<void> {
  if (flags.background) {
    process.exitCode = await runInBackground(findWorkspace(), flags.background, remote);
    return;
  }
  const given = readGoal(words, flags);
  const workspace = await workspaceFor(given);
  const { goal, record } = await prepareDelivery(workspace, given, flags);
  let request = requestOf(flags);
  const start = goal && (await planStart(workspace, request, goal));
  if (start && showsScreen(start, request)) {
    if (!flags.dryRun) request = await confirmStart(start, request);
    else if (start.newWorkspace || start.team.kind === "new")
      return report(flags, { start }, () => showStart(start, presetChoices(request)));
  }
  if (flags.dryRun) return report(flags, await dryRun(workspace, request, goal), showDryRun);

  const { id: task, reading, notes = [] } = goal ? await goalTask(workspace, goal) : {};
  warn(notes);
  if (reading) print(showFileReading(reading));
  if (task) print(`Goal: ${task}`);
  if (task && start) await approveWorkflowAgents(workspace, start, task);
  if (task) await record?.(task);
  if (flags.detach) {
    const detached = await detach(workspace, { ...request, task }, onTerminal() ? confirm : undefined);
    if (detached.kind === "busy" && !task) throw alreadyLive(detached);
    if (detached.kind === "ended") process.exitCode = detached.exitCode;
    return print(showDetached(detached, task));
  }
  const ran = await runHere(workspace, { ...request, task, remote });
  if (ran.kind === "busy") {
    if (!task) throw alreadyLive(ran.run);
    process.exitCode = await joinRun(workspace, ran.run, task);
    if (process.exitCode === EXIT.finished) process.exitCode = await deliverJoined(workspace, task, flags);
    return;
  }
  print(showSummary(ran.ending, ran.summary));
  if (ran.ending.kind === "failed") throw ran.ending.error;
  process.exitCode = ran.exitCode;
  if (ran.ending.kind === "finished" && onTerminal() && !flags.yes && !flags.land)
    await offerLanding(workspace, ran.summary);
}

function requestOf(flags: RunFlags): RunRequest {
  const { rounds, parallel, budget, until, yes, retryNow, watch } = flags;
  const land = flags.pr ? false : flags.land;
  const isolate = flags.inPlace ? false : flags.isolate || flags.pr;
  return {
    ...{ rounds, parallel, isolate, budget, until, yes, retryNow, land, watch },
    lingerOn: flags.watch ? ["finished", "waiting"] : [],
    changes: flags.takeChanges ? "take" : flags.leaveChanges ? "leave" : undefined,
  };
}
