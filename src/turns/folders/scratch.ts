import { existsSync, mkdirSync, rmSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { flowOf, type State, workOf } from "../../core/board/state.ts";
import { statusOf } from "../../core/board/waits.ts";
import { Failure } from "../../core/protocol/failure.ts";
import { goalBranch } from "../../core/schedule/place.ts";
import type { Workspace } from "../../store/workspace.ts";
import { digest } from "../../system/files/digest.ts";
import { listFolder, replaceFile } from "../../system/files/files.ts";
import { userStateFolder } from "../../system/files/folders.ts";
import { fingerprint } from "../../system/git/fingerprint.ts";
import { unlandedGoals } from "../../system/git/land-goal.ts";
import { resolveRef } from "../../system/git/repo.ts";
import { items, tryGit } from "../../system/git/run.ts";
import { queued } from "../../system/queued.ts";
import { runBotCommand } from "../bot-command.ts";
import type { Context } from "../context.ts";
import { Exchange, THEIRS } from "./exchange.ts";
import { changesSince, projectTree } from "./in-place.ts";
import type { Collected, FolderKind, WorkFolder } from "./work-folder.ts";
import { readyWorktree, worktree } from "./worktree.ts";

const DELIVERED = ".delivered";

/** A folder with only the task's `inputs`. When it is reported, its `outputs` go to the project or to its branch. */
export const scratch: FolderKind = {
  async prepare(context, turn, signal) {
    const { task } = turn;
    const { workspace, state } = context;
    const cwd = join(scratchFolders(workspace), task);
    const { inputs = [], outputs = [] } = state.tasks.get(task) ?? {};
    const target = workOf(state, task).branch && (await worktree.prepare(context, turn, signal));
    rmSync(cwd + DELIVERED, { force: true });
    mkdirSync(cwd, { recursive: true });
    const exchange = exchangeFor(workspace, cwd);
    const onBranch = await fromGoalBranch(context, task, inputs, exchange, signal);
    exchange.copyIn(
      workspace.project,
      inputs.filter((path) => !onBranch.includes(path)),
    );
    for (const [folder, paths] of await homesOf(context, outputs, cwd, target)) exchange.copyIn(folder, paths);
    return { cwd, before: await fingerprint(cwd, workspace.root), conflicts: target?.conflicts, target };
  },

  async collect(context, turn, workFolder, reported, signal) {
    const { cwd, before, target } = workFolder;
    const { workspace } = context;
    if (!reported) return { changed: (await fingerprint(cwd, workspace.root)) !== before, files: [] };
    let collected = await deliver(context, turn.task, workFolder);
    if (target && !collected.fault) collected = await worktree.collect(context, turn, target, true, signal);
    if (!collected.fault) replaceFile(cwd + DELIVERED, "");
    return collected;
  },
};

/** A done task's folder goes if its outputs are in the project. Any other may be the only copy of its work. */
export function removeSpentScratch(workspace: Workspace, state: State): void {
  const names = listFolder(scratchFolders(workspace)).map(({ name }) => name);
  for (const task of names)
    if (names.includes(task + DELIVERED) && statusOf(state, task) === "done") removeScratch(workspace, task);
}

export function removeScratch(workspace: Workspace, task: string): void {
  for (const name of [task, `${task}.json`, task + DELIVERED])
    rmSync(join(scratchFolders(workspace), name), { recursive: true, force: true });
}

async function deliver(context: Context, task: string, { cwd, target }: WorkFolder): Promise<Collected> {
  const { workspace } = context;
  const { outputs = [] } = context.state.tasks.get(task) ?? {};
  if (outputs.length === 0) return { changed: false, files: [] };
  if (!existsSync(cwd)) return refused("its folder was deleted during the turn, with its outputs", []);
  const exchange = exchangeFor(workspace, cwd);
  if (target && !existsSync(target.cwd)) return refused("the worktree for its outputs was deleted during the turn", []);
  const homes = await homesOf(context, outputs, cwd, target);
  const unfit = homes.flatMap(([folder, paths]) => exchange.unfit(folder, paths));
  if (unfit.length > 0) return refused("these outputs are missing, or are not files of the project", unfit);
  // Copy outputs one task at a time, so that each task's change contains only its own.
  return queued(`outputs ${workspace.root}`, async () => {
    const tree = target ? undefined : await projectTree(context);
    const conflicts = homes.flatMap(([folder, paths]) => exchange.copyOut(folder, paths));
    if (conflicts.length === 0) return tree === undefined ? { changed: false, files: [] } : changesSince(context, tree);
    const cause = `these outputs changed in the project meanwhile. Each one's other version is beside it as ${THEIRS}: merge that in`;
    return refused(cause, conflicts);
  });
}

/** The outputs by the folder that they go to. No branch can hold those that git ignores. */
async function homesOf(
  { workspace }: Context,
  outputs: string[],
  cwd: string,
  target?: WorkFolder,
): Promise<[string, string[]][]> {
  if (!target) return [[workspace.project, outputs]];
  // A pattern such as `dist/` matches only what git knows to be a folder.
  const named = (path: string): string =>
    statSync(join(cwd, path), { throwIfNoEntry: false })?.isDirectory() ? join(path, "/") : path;
  const input = outputs.map(named).join("\0");
  const ignored = items((await tryGit(workspace.project, ["check-ignore", "-z", "--stdin"], { input })).stdout);
  const isIgnored = (path: string): boolean => ignored.includes(named(path));
  return [
    [workspace.project, outputs.filter(isIgnored)],
    [target.cwd, outputs.filter((path) => !isIgnored(path))],
  ];
}

/** While a goal has unlanded work, its files are newer than the project's. Returns the inputs that it has. */
async function fromGoalBranch(
  context: Context,
  task: string,
  inputs: string[],
  exchange: Exchange,
  signal: AbortSignal,
): Promise<string[]> {
  const { repo, state, settings } = context;
  const goal = goalBranch(state, task);
  const isolated = flowOf(state, task)?.isolate;
  if (!repo || inputs.length === 0) return [];
  if (!(isolated ? await resolveRef(repo, goal) : (await unlandedGoals(repo)).includes(goal))) return [];
  const build = isolated ? settings.config.checks.build : undefined;
  return queued(`inputs ${repo.workspace}`, async () => {
    const folder = await readyWorktree(context, { name: "_inputs", from: goal }, signal, build !== undefined);
    const built =
      build && (await runBotCommand(context, `build for ${task}`, build, folder, signal, {}, { as: "check:build" }));
    if (built && built.kind !== "passed")
      throw new Failure(
        `bot/config.yaml: the check build fails on ${goal}, and ${task} needs what it makes.\n${built.output}`,
      );
    const found = inputs.filter((path) => existsSync(join(folder, path)));
    exchange.copyIn(folder, found);
    return found;
  });
}

export const scratchFolders = (workspace: Workspace): string =>
  join(userStateFolder(), "scratch", digest(workspace.root));

const exchangeFor = ({ project, root }: Workspace, cwd: string): Exchange => new Exchange(cwd, relative(project, root));

const refused = (cause: string, files: string[]): Collected => ({
  changed: false,
  files: [],
  fault: { cause, evidence: files.join("\n") },
});
