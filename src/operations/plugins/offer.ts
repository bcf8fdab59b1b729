import { join } from "node:path";
import { packageRoot } from "../../installation.ts";
import { Failure } from "../../protocol/failure.ts";
import { nameFault } from "../../protocol/names.ts";
import { PLUGIN_FILE, type PluginManifest, readPluginManifest } from "../../protocol/settings/plugin.ts";
import { readWorkflow } from "../../protocol/settings/read-workflow.ts";
import type { Role } from "../../protocol/settings/role.ts";
import { roleIn } from "../../workspace/catalogue.ts";
import { type Files, readTree } from "../../workspace/files/file-tree.ts";
import { listFolder } from "../../workspace/files/files.ts";
import { PLUGINS } from "../../workspace/plugins.ts";

export const BUILT_IN = "built-in";

const ROLE = /^roles\/([^/]+)\.md$/;
const WORKFLOW = /^workflows\/([^/]+)\.ya?ml$/;
/** Such as `.env.local`: the plugin's own repository ignores it, and the project's would not. */
const SECRETS = /(^|\/)\.env\.(?!(example|sample|template)$)[^/]+$/;

/** A plugin that has been read and checked, and is not yet installed. */
export interface Offer {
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
export function readOffer(folder: string, source: string): Offer {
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
