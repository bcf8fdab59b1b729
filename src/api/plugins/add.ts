import { existsSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../../core/protocol/failure.ts";
import { PLUGIN_FILE, shellLinesOf } from "../../core/protocol/settings/plugin.ts";
import { readConfig } from "../../core/protocol/settings/read-config.ts";
import { powersOf } from "../../engine/start/trust.ts";
import { PLUGINS } from "../../store/plugins.ts";
import { loadSettings } from "../../store/settings.ts";
import type { Workspace } from "../../store/workspace.ts";
import { textDigest } from "../../system/files/digest.ts";
import { readBytes, replaceFile } from "../../system/files/files.ts";
import type { Change } from "../install/changes.ts";
import { ensureLines } from "../install/ensure-lines.ts";
import { applyFileUpdate, type FileUpdate, planWorkspaceFiles, withSkills } from "../install/file-update.ts";
import { type Manifest, readManifest } from "../install/manifest.ts";
import { builtInFiles } from "../install/template.ts";
import { BUILT_IN, type PluginCandidate } from "./candidate.ts";

export interface Addition {
  update: FileUpdate;
  /** What the plugins from elsewhere would run or allow, a line for each. */
  powers: string[];
  candidates: PluginCandidate[];
}

/** Writes nothing. Adding a plugin again brings its new version. Throws a `Failure` if any file is someone else's. */
export function planAddition(workspace: Workspace, candidates: PluginCandidate[]): Addition {
  const { root } = workspace;
  const manifest = readManifest(root);
  const settings = loadSettings(workspace);
  const changes: Change[] = [];
  for (const candidate of candidates) {
    const { name } = candidate.manifest;
    if (candidates.filter((other) => other.manifest.name === name).length > 1)
      throw new Failure(`The plugin ${name} is named twice. Name it once.`);
    const fault = clash(workspace, manifest, candidate);
    if (fault) throw new Failure(`Nothing was added. The plugin ${name} ${fault}`);
    const plan = planWorkspaceFiles(root, candidate.files, manifest.plugins[name]?.files ?? {});
    changes.push(...plan.changes);
    manifest.plugins[name] = { source: candidate.source, files: plan.hashes };
  }
  const powers = candidates
    .filter(({ source }) => source !== BUILT_IN)
    .flatMap(({ manifest, roles }) => {
      const agents = roles.map((role) => ({ ...role, folder: role.name, status: "active" as const }));
      const ofRoles = powersOf({ ...settings, agents, config: readConfig("") });
      return [...shellLinesOf(manifest), ...ofRoles].map((line) => `${manifest.name}: ${line}`);
    });
  return { update: withSkills(root, changes, manifest), powers, candidates };
}

/** Returns the `.env` files that it made for the user to fill in. */
export function applyAddition({ update, candidates }: Addition): string[] {
  ensureLines(join(update.root, ".gitignore"), [".env"]);
  applyFileUpdate(update);
  return candidates
    .flatMap(({ files }) => [...files])
    .flatMap(([path, { data }]) => {
      const file = join(update.root, path).replace(/\.example$/, "");
      if (!/^plugins\/.*\/\.env\.example$/.test(path) || existsSync(file)) return [];
      replaceFile(file, data, { mode: 0o600 });
      return [file];
    });
}

function clash(
  workspace: Workspace,
  manifest: Manifest,
  { files, manifest: { name } }: PluginCandidate,
): string | undefined {
  const others = Object.entries(manifest.plugins).filter(([other]) => other !== name);
  const owners = new Map([
    ...[...builtInFiles().keys()].map((path) => [unitOf(path), "rounds itself"] as const),
    ...others.flatMap(([other, { files }]) =>
      Object.keys(files).map((path) => [unitOf(path), `the plugin ${other}`] as const),
    ),
  ]);
  for (const [path, { data }] of files) {
    const owner = owners.get(unitOf(path));
    if (owner) return `offers ${unitOf(path)}, which belongs to ${owner}. One of the two needs another name.`;
    // Settings that an earlier removal left in the plugin's folder are the user's, and are kept.
    const isSetting = path.startsWith(`${PLUGINS}/`) && path !== `${PLUGINS}/${name}/${PLUGIN_FILE}`;
    const there = isSetting || manifest.plugins[name]?.files[path] ? undefined : readBytes(workspace.path(path));
    if (there && textDigest(there) !== textDigest(data))
      return `offers ${path}, and you have one of your own. Rename yours.`;
  }
  return undefined;
}

/** A skill is owned as a whole, and not file by file. Names are case-insensitive, as on macOS. */
const unitOf = (path: string): string => (/^skills\/[^/]+/.exec(path)?.[0] ?? path).toLowerCase();
