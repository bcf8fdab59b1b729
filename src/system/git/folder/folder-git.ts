import { gitConfig, type Source } from "../config.ts";
import { type GitOptions, gitFailure, type Ran, tryGit } from "../run.ts";

/** A folder that agents write, as the bot's git sees it: through the user's repository and an index of the bot's. */
export interface Folder {
  source: Source;
  top: string;
  index: string;
}

export const folderAt = (source: Source, top: string): Folder => ({ source, top, index: `${top}.index` });

const SETTINGS = [
  "core.fsmonitor=false",
  "core.ignoreStat=false",
  "index.sparse=false",
  "core.untrackedCache=false",
  "diff.autoRefreshIndex=true",
];

/**
 * Runs git on a folder's files without reading the folder's own `.git`, whose config an agent could make run a program.
 * Take care: HEAD is the user's, and `status`, `add` and a plain `diff` start git inside the folder's submodules.
 */
export async function tryIn({ source, top, index }: Folder, args: string[], options: GitOptions = {}): Promise<Ran> {
  const env = { GIT_DIR: source.gitDir, GIT_WORK_TREE: top, GIT_INDEX_FILE: index, ROUNDS_CHECKOUT: source.top };
  const settings = [...SETTINGS, ...filtersFromCheckout(await gitConfig(source))];
  const before = [...settings.flatMap((setting) => ["-c", setting]), "-C", top];
  return tryGit(source.top, [...before, ...args], { ...options, env: { ...env, ...options.env } });
}

export async function gitIn(folder: Folder, args: string[], options?: GitOptions): Promise<string> {
  const ran = await tryIn(folder, args, options);
  if (ran.code !== 0) throw gitFailure(folder.top, args, ran);
  return ran.stdout.replace(/\n$/, "");
}

/**
 * Runs filters from the user's checkout: one such as `python tools/strip.py` must not use the agent's copy of the
 * script.
 */
function filtersFromCheckout(config: Map<string, string>): string[] {
  return [...config]
    .filter(([name, line]) => /^filter\..+\.(clean|smudge|process)$/.test(name) && line && !/^git[- ]lfs /.test(line))
    .map(([name, line]) => `${name}=cd "$ROUNDS_CHECKOUT" && ${line.replaceAll("%f", '"$GIT_WORK_TREE"/%f')}`);
}
