import { join } from "node:path";
import { Failure } from "../../core/protocol/failure.ts";
import { nameFault } from "../../core/protocol/names.ts";
import { PLUGIN_FILE, type PluginManifest, readPluginManifest } from "../../core/protocol/settings/plugin.ts";
import { readWorkflow } from "../../core/protocol/settings/read-workflow.ts";
import type { Role } from "../../core/protocol/settings/role.ts";
import { packageRoot } from "../../installation.ts";
import { roleIn } from "../../store/catalogue.ts";
import { PLUGINS } from "../../store/plugins.ts";
import { type Files, readTree } from "../../system/files/file-tree.ts";
import { listFolder } from "../../system/files/files.ts";

export const BUILT_IN = "built-in";

const ROLE = /^roles\/([^/]+)\.md$/;
const WORKFLOW = /^workflows\/([^/]+)\.ya?ml$/;
/** Files such as `.env.local`. The plugin's own repository ignores them, but the project's would not. */
const SECRETS = /(^|\/)\.env\.(?!(example|sample|template)$)[^/]+$/;

/** A plugin that has been read and checked, and is not yet installed. */
export interface PluginCandidate {
  manifest: PluginManifest;
  source: string;
  /** By the path that each gets in the workspace. */
  files: Files;
  /** They become presets: nobody joins the team until the user adds them. */
  roles: Role[];
}

/** Their folders, by name. */
export function builtInPlugins(): Map<string, string> {
  const folder = join(packageRoot, "dist", "plugins");
  const entries = listFolder(folder).filter((entry) => entry.isDirectory());
  return new Map(entries.map(({ name }) => [name, join(folder, name)]));
}

/** Throws a `Failure` for a plugin that could not work. */
export function readCandidate(folder: string, source: string): PluginCandidate {
  const tree = new Map([...readTree(folder)].filter(([path]) => !SECRETS.test(path)));
  const text = tree.get(PLUGIN_FILE)?.data.toString();
  if (text === undefined) throw new Failure(`${source} is not a plugin: it has no ${PLUGIN_FILE}.`);
  const manifest = readPluginManifest(text, `${source}/${PLUGIN_FILE}`);
  const files: Files = new Map([...tree].map(([path, content]) => [placeOf(path, manifest.name), content]));
  const inFolder = (pattern: RegExp): { name: string; path: string; text: string }[] =>
    [...tree].flatMap(([path, { data }]) => {
      const name = pattern.exec(path)?.[1];
      return name ? [{ name, path, text: data.toString() }] : [];
    });
  for (const { path, text } of inFolder(WORKFLOW)) readWorkflow(text, `${source}/${path}`);
  const roles = inFolder(ROLE).map(({ name, path, text }) => roleOf(name, text, `${source}/${path}`));
  return { manifest, source, files, roles };
}

function roleOf(name: string, text: string, place: string): Role {
  const fault = nameFault(name);
  if (fault) throw new Failure(`${place}: ${fault}.`);
  return roleIn({ name, place, text });
}

/** Roles, workflows and skills go where the workspace has its own. The rest stays in the plugin's folder. */
function placeOf(path: string, plugin: string): string {
  if (/^skills\/[^./][^/]*\//.test(path)) return path;
  if (ROLE.test(path)) return path.replace("roles", "agents/_presets");
  return WORKFLOW.test(path) ? `bot/${path.replace(/\.yml$/, ".yaml")}` : `${PLUGINS}/${plugin}/${path}`;
}
