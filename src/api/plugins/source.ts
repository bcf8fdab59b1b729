import { existsSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Failure } from "../../core/protocol/failure.ts";
import { PLUGIN_NAME } from "../../core/protocol/plugin-name.ts";
import { PLUGIN_FILE } from "../../core/protocol/settings/plugin.ts";
import { cite } from "../../core/protocol/text/plain-text.ts";
import { didYouMean } from "../../core/protocol/text/suggest.ts";
import { isInside } from "../../system/files/folders.ts";
import { git, outputOf, tryGit } from "../../system/git/run.ts";
import { BUILT_IN, builtInPlugins, type PluginCandidate, readCandidate } from "./candidate.ts";

const GIT_URL = /^(?:[a-z][a-z+]*:\/\/|[\w.-]+@[\w.-]+:)|\.git\/?(?:#.*)?$/i;

/** Reads the plugin that is named: a built-in one, a folder or a git URL. With `repo`, names are looked up there first. */
export async function fetchCandidates(named: string[], repo?: string): Promise<PluginCandidate[]> {
  const candidatesIn = async (collection?: string): Promise<PluginCandidate[]> => {
    const candidates: PluginCandidate[] = [];
    for (const name of named) {
      const folder = collection && PLUGIN_NAME.test(name) ? pluginIn(collection, name) : undefined;
      candidates.push(folder && repo ? readCandidate(folder, recorded(repo)) : await fetchCandidate(name, repo));
    }
    return candidates;
  };
  return repo ? inFolderOf(repo, candidatesIn) : candidatesIn();
}

async function fetchCandidate(name: string, repo?: string): Promise<PluginCandidate> {
  const builtIn = builtInPlugins();
  const folder = builtIn.get(name);
  if (folder) return readCandidate(folder, BUILT_IN);
  if (GIT_URL.test(name) || existsSync(name))
    return inFolderOf(name, async (folder) => readCandidate(folder, recorded(name)));
  const names = [...builtIn.keys()];
  const looked = repo ? `in ${recorded(repo)}, ` : "";
  throw new Failure(
    `${cite(name)} is not ${looked}a built-in plugin, a folder or a git URL.${didYouMean(name, names) || ` Built in: ${names.join(", ")}.`}`,
  );
}

function pluginIn(collection: string, name: string): string | undefined {
  const found = [join(collection, name), join(collection, "plugins", name)].find((folder) =>
    existsSync(join(folder, PLUGIN_FILE)),
  );
  // Reject a symlink that leads out of the repository, since it could point at any folder of this machine.
  return found && isInside(realpathSync(collection), realpathSync(found)) ? found : undefined;
}

/** `URL#ref` is a branch, a tag or a commit of a repository. Nothing in it is run. */
async function inFolderOf<T>(place: string, use: (folder: string) => Promise<T>): Promise<T> {
  if (!GIT_URL.test(place)) {
    if (!existsSync(place)) throw new Failure(`${cite(place)} is neither a folder nor a git URL.`);
    return use(resolve(place));
  }
  const [, url = "", ref = "HEAD"] = /^(?:git\+)?(.*?)(?:#(.+))?$/s.exec(place) ?? [];
  const folder = mkdtempSync(join(tmpdir(), "rounds-plugin-"));
  try {
    const cloned = await tryGit(process.cwd(), ["clone", "--quiet", "--no-checkout", "--", url, folder]);
    if (cloned.code !== 0) throw new Failure(`${recorded(place)} could not be fetched.\n${recorded(outputOf(cloned))}`);
    await git(folder, ["checkout", "--quiet", "--detach", await commitOf(folder, ref, place)]);
    return await use(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

async function commitOf(clone: string, ref: string, place: string): Promise<string> {
  for (const name of [ref, `origin/${ref}`]) {
    const found = await tryGit(clone, ["rev-parse", "-q", "--verify", "--end-of-options", `${name}^{commit}`]);
    if (found.code === 0) return found.stdout.trim();
  }
  throw new Failure(`${recorded(place)}: the repository has no branch, tag or commit ${cite(ref)}.`);
}

/** The manifest is committed, so strip any password or token from the URL. */
const recorded = (source: string): string => source.replaceAll(/(https?:\/\/)[^/\s]*@/gi, "$1");
