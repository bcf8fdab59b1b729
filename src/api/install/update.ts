import { join } from "node:path";
import { createTwoFilesPatch } from "diff";
import { Failure } from "../../core/protocol/failure.ts";
import { version } from "../../installation.ts";
import type { Workspace } from "../../store/workspace.ts";
import { BUILT_IN, builtInPlugins, readCandidate } from "../plugins/candidate.ts";
import type { Change } from "./changes.ts";
import { type FileUpdate, planWorkspaceFiles, withSkills } from "./file-update.ts";
import { readManifest } from "./manifest.ts";
import { templateFiles } from "./template.ts";

/** What it takes to bring the template, the built-in plugins and the installed skills to this version. Writes nothing. */
export function planUpdate({ root }: Workspace): FileUpdate {
  const manifest = readManifest(root);
  if (manifest.version.localeCompare(version, "en", { numeric: true }) > 0) {
    throw new Failure(
      `This workspace has the files of rounds ${manifest.version}, and this command is ${version}. Install the newer rounds first.`,
    );
  }
  const template = planWorkspaceFiles(root, templateFiles(), manifest.files);
  const changes = template.changes;
  const plugins = { ...manifest.plugins };
  for (const [name, folder] of builtInPlugins()) {
    if (plugins[name]?.source !== BUILT_IN) continue;
    const plan = planWorkspaceFiles(root, readCandidate(folder, BUILT_IN).files, plugins[name].files);
    changes.push(...plan.changes);
    plugins[name] = { source: BUILT_IN, files: plan.hashes };
  }
  return withSkills(root, changes, { ...manifest, version, files: template.hashes, plugins });
}

/** From the file as it is to the new version. Nothing for a file that stays and has no new version. */
export function diffOf(change: Change, name = join(change.base, change.path)): string | undefined {
  if (change.kind === "keep") return undefined;
  const before = "before" in change ? change.before : Buffer.alloc(0);
  const after = "after" in change ? change.after.data : Buffer.alloc(0);
  if (before.includes(0) || after.includes(0)) return `${name} is not text.\n`;
  const options = { context: 3, stripTrailingCr: true };
  const patch = createTwoFilesPatch(name, name, before.toString(), after.toString(), undefined, undefined, options);
  return patch.slice(patch.indexOf("\n--- ") + 1);
}
