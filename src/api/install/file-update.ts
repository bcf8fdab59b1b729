import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Files } from "../../system/files/file-tree.ts";
import { applyChanges, type Change, type Hashes, type Plan } from "./changes.ts";
import { type Manifest, readGlobalSkills, writeGlobalSkills, writeManifest } from "./manifest.ts";
import { planAroundOthers, planGlobalSkills, planProjectSkills, skillsAfter, sparingOriginals } from "./skills.ts";
import { isAgentFile } from "./template.ts";

/** Changes to a workspace's files and to the installed copies of its skills, with the manifest entries for them. */
export interface FileUpdate {
  root: string;
  changes: Change[];
  manifest: Manifest;
  globalSkills?: Hashes;
}

/** Like `planChanges`, but agents belong to the user: none is removed, and a deleted one is not partly restored. */
export function planWorkspaceFiles(root: string, wanted: Files, installed: Hashes): Plan {
  const isOfRemovedAgent = (path: string): boolean => {
    const role = `${path.split("/", 2).join("/")}/role.md`;
    return isAgentFile(path) && role in installed && !existsSync(join(root, role));
  };
  const { changes, hashes } = planAroundOthers(root, wanted, installed, {});
  const isLeftAlone = ({ kind, path }: Change): boolean =>
    (kind === "remove" && isAgentFile(path)) || (kind === "add" && isOfRemovedAgent(path));
  return { changes: changes.filter((change) => !isLeftAlone(change)), hashes };
}

/** Adds what it takes for the installed skills to follow these changes. Writes nothing. */
export function withSkills(root: string, changes: Change[], manifest: Manifest): FileUpdate {
  const skills = skillsAfter(root, changes);
  const project = planProjectSkills(root, skills, manifest.skills);
  const atHome = readGlobalSkills(root);
  const global = atHome && planGlobalSkills(skills, atHome, "off");
  return {
    root,
    changes: [...changes, ...sparingOriginals(root, [...project.changes, ...(global?.changes ?? [])])],
    manifest: { ...manifest, skills: project.hashes },
    globalSkills: global?.hashes,
  };
}

/** The manifests are written last, so an interrupted command can be rerun. */
export function applyFileUpdate({ root, changes, manifest, globalSkills }: FileUpdate): void {
  applyChanges(changes);
  writeManifest(root, manifest);
  if (globalSkills) writeGlobalSkills(root, globalSkills);
}
