import { existsSync, rmSync } from "node:fs";
import { Failure } from "../../core/protocol/failure.ts";
import { PLUGIN_FILE } from "../../core/protocol/settings/plugin.ts";
import { cite } from "../../core/protocol/text/plain-text.ts";
import { didYouMean } from "../../core/protocol/text/suggest.ts";
import { PLUGINS, readPlugins } from "../../store/plugins.ts";
import type { Workspace } from "../../store/workspace.ts";
import { readText } from "../../system/files/files.ts";
import { type Change, setAside } from "../install/changes.ts";
import { applyFileUpdate, planWorkspaceFiles, withSkills } from "../install/file-update.ts";
import { readManifest } from "../install/manifest.ts";

export interface Removal {
  changes: Change[];
  /** The `.env` files that the user has filled in. */
  secrets: string[];
  /** Where a `plugin.yaml` of the user's went, so that its hooks no longer run. */
  manifestCopy?: string;
}

/** Removes the files that came with the plugin and that the user has not edited. */
export function removePlugin(workspace: Workspace, name: string): Removal {
  const { root } = workspace;
  const manifest = readManifest(root);
  const { plugins, broken } = readPlugins(workspace);
  const names = [...Object.keys(manifest.plugins), ...[...plugins, ...broken].map((plugin) => plugin.name)];
  if (!names.includes(name))
    throw new Failure(`There is no plugin ${cite(name)} here.${didYouMean(name, names)} See: rounds plugin list`);

  const { [name]: installed, ...rest } = manifest.plugins;
  const paths = Object.keys(installed?.files ?? {});
  const secrets: string[] = [];
  for (const example of paths.filter((path) => path.endsWith("/.env.example")).map((path) => workspace.path(path))) {
    const file = example.replace(/\.example$/, "");
    if (readText(file) === readText(example)) rmSync(file, { force: true });
    else if (existsSync(file)) secrets.push(file);
  }
  const own = `${PLUGINS}/${name}/${PLUGIN_FILE}`;
  const planned = planWorkspaceFiles(root, new Map(), installed?.files ?? {}).changes;
  const changes = planned.filter(({ kind, path }) => kind !== "keep" || path !== own);
  const update = withSkills(root, changes, { ...manifest, plugins: rest });
  applyFileUpdate(update);
  const manifestCopy = existsSync(workspace.path(own)) ? setAside(workspace.path(own)) : undefined;
  return { changes: update.changes, secrets, manifestCopy };
}
