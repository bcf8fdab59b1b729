import type { Command } from "commander";
import { type Destination, type Landed, type LandingPlan, land, planLanding } from "../../api/land/land.ts";
import { concernLines } from "../../api/text/concerns.ts";
import { type Lines, toned } from "../../api/text/lines.ts";
import { EXIT, Failure } from "../../core/protocol/failure.ts";
import { counted } from "../../core/protocol/text/amounts.ts";
import { oneLine } from "../../core/protocol/text/plain-text.ts";
import { shellWords } from "../../core/protocol/text/shell-words.ts";
import { findWorkspace, type Workspace } from "../../store/workspace.ts";
import { confirm, onTerminal } from "../prompt.ts";
import { print } from "../terminal.ts";

type Flags = { yes?: boolean; branch?: string; squash?: boolean; pr?: boolean; message?: string; skipChecks?: boolean };

export function register(program: Command): void {
  program
    .command("land")
    .description("merge or commit a goal's work on your branch, or leave it on a branch of its own")
    .argument("[goal]", "its task's id, or work for the tasks that have no goal (default: the only one)")
    .option("-y, --yes", "do not ask")
    .option("-m, --message <text>", "the message of the commit that it makes")
    .option("--skip-checks", "merge without running the checks, although your branch has moved")
    .option("--branch <name>", "leave the work on this new branch, and merge nothing")
    .option("--squash", "with --branch: as one commit")
    .option("--pr", "with --branch: push it and open a draft pull request through gh")
    .action(async (goal: string | undefined, flags: Flags) => {
      const to = destinationOf(flags);
      const workspace = findWorkspace();
      const plan = await planLanding(workspace, goal);
      if (!plan) return landInPlace(workspace, goal, flags);
      print(showPlan(plan, to));
      if (await goesAhead(flags)) print(showLanded(plan, to, await land(workspace, plan, to, print)));
    });
}

async function landInPlace(workspace: Workspace, goal: string | undefined, flags: Flags): Promise<void> {
  const { commitPlanned, describeEntangled, planCommit } = await import("../../api/land/in-place.ts");
  const plan = await planCommit(workspace, goal);
  if (!plan)
    return print(`Nothing to land: no finished work${goal ? ` of ${goal}` : ""} waits on a branch or is uncommitted.`);
  if (flags.branch !== undefined)
    throw new Failure(
      `This work is in your checkout. Make the branch with: ${shellWords(["git", "switch", "-c", flags.branch])}\nThen land it without --branch.`,
      EXIT.usage,
    );
  print([
    toned(
      "strong",
      `The work of ${plan.done.map(({ id }) => id).join(", ")} is in the project's folder, to commit on ${plan.target}:`,
    ),
    `  ${oneLine((flags.message ?? plan.message).split("\n")[0] ?? "")}`,
    "",
    plan.stat,
    "An edit that you made during those turns may be among these.",
    ...plan.entangled.map((task) => toned("notable", describeEntangled(task))),
  ]);
  if (!(await goesAhead(flags))) return;
  const commit = await commitPlanned(workspace, plan, flags.message);
  print([toned("good", `Committed on ${plan.target} (${commit.slice(0, 7)}).`)]);
}

async function goesAhead({ yes }: Flags): Promise<boolean> {
  if (!yes && !onTerminal())
    throw new Failure("Nothing was changed. To go ahead, run it again with --yes.", EXIT.waiting);
  if (yes || (await confirm("Go ahead?"))) return true;
  print("Nothing was changed.");
  return false;
}

function destinationOf({ branch, squash = false, pr = false, message, skipChecks }: Flags): Destination {
  if (branch !== undefined) return { kind: "branch", name: branch, squash, pullRequest: pr, message };
  if (squash || pr) throw new Failure(`${pr ? "--pr" : "--squash"} needs a branch. Add: --branch NAME`, EXIT.usage);
  return { kind: "merge", message, skipChecks };
}

/** `afterReport` leaves out the files and the concerns, which the goal's report has just listed. */
export function showPlan(plan: LandingPlan, to: Destination, { afterReport = false } = {}): Lines {
  const { goal, target, commits, stat, done, open } = plan;
  const where =
    to.kind === "merge"
      ? `merge into ${target}`
      : `leave on the branch ${to.name}${to.squash ? " as one commit" : ""}${to.pullRequest ? ", push, and open as a draft pull request" : ""}`;
  return [
    toned("strong", `${goal} has ${counted(commits.length, "commit")} to ${where}:`),
    ...commits.map((commit) => `  ${commit}`),
    ...(afterReport
      ? []
      : ["", stat || " No file changes.", ...concernLines(done).map((line) => toned("notable", line))]),
    open.length > 0 && toned("notable", `${counted(open.length, "task")} still open, whose work is not included:`),
    ...open.map(({ id, status, title }) => `  ${id} ${oneLine(title, 80)} (${status})`),
  ];
}

export function showLanded(
  { goal, target }: LandingPlan,
  to: Destination,
  { commit, pullRequest, cleanUp, untrackedWorkspace }: Landed,
): Lines {
  const id = commit.slice(0, 7);
  return [
    toned("good", to.kind === "merge" ? `Merged into ${target} (${id}).` : `The work is on ${to.name} (${id}).`),
    pullRequest && `Draft pull request: ${pullRequest}`,
    ...(cleanUp?.kept ?? []).filter(({ what }) => what !== goal).map(({ what, why }) => `Kept ${what}: ${why}.`),
    untrackedWorkspace &&
      toned(
        "faint",
        `The team's history is in ${untrackedWorkspace}/, which is not committed. Commit it, or keep it out of git with: rounds init --private`,
      ),
  ];
}
