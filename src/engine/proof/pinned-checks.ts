import { including } from "../../core/board/patch.ts";
import { isOpen, workOf } from "../../core/board/state.ts";
import type { Config } from "../../core/protocol/settings/config.ts";
import { readJson, writeJson } from "../../system/files/files.ts";
import type { Context } from "../../turns/context.ts";

/** What the config asked when work on a task began. */
type PinnedChecks = Pick<Config, "checks" | "tests"> & { detected?: string };

/**
 * Commands are kept in the local state and not in the journal, which may come from someone else: only commands that
 * this user has confirmed may run. `latest` is the last command of every check that was ever used here.
 */
interface Pinned {
  tasks: Record<string, PinnedChecks>;
  latest: Config["checks"];
}

const pathOf = ({ workspace }: Context): string => workspace.local("terms.json");
const read = (context: Context): Pinned => readJson(pathOf(context)) ?? { tasks: {}, latest: {} };

/** Records the current checks for a task and its goal, so that a later edit of the config cannot weaken them. */
export function pinChecks(context: Context, id: string, detected?: string): void {
  const { checks, tests } = context.settings.config;
  const { state } = context;
  const kept = read(context);
  const open = Object.fromEntries(Object.entries(kept.tasks).filter(([task]) => isOpen(state, task)));
  const pinned = { checks, tests, detected };
  const own = { [workOf(state, id).root ?? id]: pinned, [id]: pinned };
  writeJson(pathOf(context), { tasks: { ...own, ...open }, latest: { ...kept.latest, ...checks } });
}

/** The commands to run for a check: the one that the task began with and, if that has changed, the current one too. */
export function commandsOf(context: Context, id: string, name: string): string[] {
  const { tasks, latest } = read(context);
  const commands = [tasks[id]?.checks[name], context.settings.config.checks[name]].filter((each) => each !== undefined);
  const isKept = workOf(context.state, id).keptGates !== undefined;
  return commands.length === 0 && isKept && latest[name] !== undefined ? [latest[name]] : including(commands);
}

export const testGlobsOf = (context: Context, id: string): string[] =>
  including(read(context).tasks[id]?.tests, ...context.settings.config.tests);

/** The test command that the project had when the task began, if the config names no checks. */
export const detectedBefore = (context: Context, id: string): string | undefined => read(context).tasks[id]?.detected;
