import type { PluginManifest } from "../../core/protocol/settings/plugin.ts";
import { readPlugins } from "../../store/plugins.ts";
import type { Workspace } from "../../store/workspace.ts";
import { readManifest } from "../install/manifest.ts";
import { BUILT_IN, builtInPlugins, readCandidate } from "./candidate.ts";

export type Listed = { name: string; source: string } & (
  | ({ state: "installed" | "available" } & PluginManifest)
  | { state: "broken"; fault: string }
);

/** The workspace's plugins, then the built-in ones that it lacks. */
export function listPlugins(workspace: Workspace | undefined): Listed[] {
  const { plugins = [], broken = [] } = workspace ? readPlugins(workspace) : {};
  const recorded = workspace ? readManifest(workspace.root).plugins : {};
  const sourceOf = (name: string): string => recorded[name]?.source ?? "your own";
  const here: Listed[] = [
    ...plugins.map(
      ({ folder: _, ...plugin }): Listed => ({ ...plugin, state: "installed", source: sourceOf(plugin.name) }),
    ),
    ...broken.map((plugin): Listed => ({ ...plugin, state: "broken", source: sourceOf(plugin.name) })),
  ];
  const available = [...builtInPlugins()]
    .filter(([name]) => !here.some((plugin) => plugin.name === name))
    .map(
      ([, folder]): Listed => ({ ...readCandidate(folder, BUILT_IN).manifest, state: "available", source: BUILT_IN }),
    );
  return [...here, ...available];
}
