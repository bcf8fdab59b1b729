import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import type { Config } from "../../core/protocol/settings/config.ts";
import { detectProject } from "../../system/detect/detect.ts";
import { readOrEmpty } from "../../system/files/files.ts";
import { isInside } from "../../system/files/folders.ts";
import { filesOf } from "../../system/git/objects.ts";
import { fromProject } from "../../system/git/paths.ts";
import type { Repo } from "../../system/git/repo.ts";
import { git, items } from "../../system/git/run.ts";
import { isTooLargeToTake } from "../../system/git/start-goal.ts";
import { isSecretFile } from "../../system/secrets/secret-files.ts";
import type { Remedy } from "./obstacle.ts";

/** What the user's checkout has that a worktree at `commit` has not, named from the project. Folders end in `/`. */
export interface Extras {
  /** What git ignores, and the untracked files that `--take-changes` leaves behind. */
  ignored: string[];
  uncommitted: string[];
}

const CLUTTER =
  /(^|\/)(\.DS_Store|\.idea|\.vscode|\.claude|\.agents|__pycache__|\.\w+_cache|\.eslintcache|\.?coverage|\.nyc_output|[^/]*\.(log|pyc|swp|egg-info))(\/|$)/;
const PACKAGES = /(^|\/)(node_modules|\.?venv|\.tox|target)\/$/;
const BUILT = /(^|\/)(dist|build|lib|out|generated)\/$/;

export async function extrasOf(repo: Repo, commit: string, { copy }: Pick<Config, "copy">): Promise<Extras> {
  const list = async (...args: string[]): Promise<string[]> => {
    const all = items(await git(repo.top, [...args, "-z", "--"]));
    // Git lists an ignored folder even where a pathspec leaves it out.
    const paths = all.filter((path) => !repo.leftOut.some((folder) => path.startsWith(`${folder}/`)));
    const named = fromProject(repo, paths).map((path, n) => (paths[n]?.endsWith("/") ? `${path}/` : path));
    return named.filter(
      (path) => !CLUTTER.test(path) && !copy.includes(path.replace(/\/$/, "")) && !copy.includes(path),
    );
  };
  const others = ["ls-files", "--others", "--exclude-standard"];
  const [ignored, untracked, changed, inCommit] = await Promise.all([
    list(...others, "--ignored", "--directory"),
    list(...others),
    list("diff", "--name-only", "--diff-filter=d", commit),
    filesOf(repo, commit).then((all) => new Set(fromProject(repo, all))),
  ]);
  const added = untracked.filter((file) => !inCommit.has(file));
  const staysLocal = (file: string): boolean => isSecretFile(file) || isTooLargeToTake(join(repo.project, file));
  return {
    ignored: [...ignored, ...added.filter(staysLocal)],
    uncommitted: [...changed, ...added.filter((file) => !staysLocal(file))],
  };
}

/** The paths beside the user's checkout that a check names, or misses in its output. No worktree has them beside it. */
export function neighboursMissed({ top, project }: Repo, command: string, output: string): string[] {
  const missed =
    output.match(/^.*(ENOENT|no such file|cannot (find|open)|can.t (open|cd)|not (found|exist)).*/gim) ?? [];
  const paths = [command, ...missed].join("\n").match(/(?<![\w./])(\.\.\/)+\w[\w./-]*/g) ?? [];
  return [...new Set(paths)].filter((path) => !isInside(top, join(project, path)) && existsSync(join(project, path)));
}

/** The likeliest remedy for a check that fails in a worktree with this output. What the output names comes first. */
export async function remedyOf(project: string, config: Config, extras: Extras, output: string): Promise<Remedy> {
  const { ignored, uncommitted } = extras;
  const words = new Set(output.split(/[\s'"`/\\:,()[\]]+/).map((word) => word.replace(/\.$/, "")));
  // An import names a file without its extension.
  const isNamed = (path: string): boolean =>
    words.has(basename(path)) || output.includes(`/${basename(path).replace(/(?<=.)\.\w+$/, "")}'`);
  const copying = (files: string[]): Remedy => ({ kind: "copy", files: [...config.copy, ...files] });
  const detected = await detectProject(project);
  const setup = config.setup ?? detected.setup;
  const local = ignored.filter((path) => !PACKAGES.test(path));

  const build = buildCommand(project, detected.tools);
  if (build && !setup?.includes(build) && local.some((path) => BUILT.test(path) && isNamed(path)))
    return { kind: "setup", line: [setup, build].filter(Boolean).join(" && ") };
  if (local.some(isNamed)) return copying(local.filter(isNamed).map((path) => path.replace(/\/$/, "")));
  if (uncommitted.some(isNamed)) return { kind: "take-changes", files: uncommitted.filter(isNamed) };
  if (detected.setup && !setup?.includes(detected.setup) && /cannot find|no module named|not found/i.test(output))
    return { kind: "setup", line: detected.setup };
  // The user's environment has a package that the project does not declare. With no install, a worktree builds on that one.
  if (setup?.includes("-m venv") && output.includes("No module named")) return { kind: "setup", line: "true" };
  const settings = detected.copy.filter((file) => !config.copy.includes(file));
  if (settings.length > 0) return copying(settings);
  if (uncommitted.length > 0) return { kind: "take-changes", files: uncommitted };
  const [only, ...more] = ignored;
  return only && more.length === 0 && !PACKAGES.test(only)
    ? copying([only.replace(/\/$/, "")])
    : { kind: "unknown", ignored };
}

function buildCommand(project: string, tools: string[]): string | undefined {
  const tool = tools.find((name) => ["npm", "pnpm", "yarn", "bun"].includes(name));
  return tool && /"build"\s*:/.test(readOrEmpty(join(project, "package.json"))) ? `${tool} run build` : undefined;
}
