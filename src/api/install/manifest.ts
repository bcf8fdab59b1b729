import { join } from "node:path";
import * as z from "zod/mini";
import { Failure } from "../../core/protocol/failure.ts";
import { openWorkspace } from "../../store/workspace.ts";
import { readBytes, replaceFile } from "../../system/files/files.ts";
import type { Hashes } from "./changes.ts";
import { UNTRACKED } from "./template.ts";

export const MANIFEST = "bot/manifest.json";
/** Records the skills installed in this user's home folder, apart from the manifest that the team shares. */
const globalSkillsPath = (root: string): string => openWorkspace(root).local("global-skills.json");
const copiesPath = (root: string): string => openWorkspace(root).local("installed.json");

/**
 * A manifest may come from a clone, and the files that it lists get deleted, so each path is checked to be in its
 * folder.
 */
const hashesBelow = (place: RegExp) =>
  z.record(z.string().check(z.refine((path) => place.test(path) && !path.split(/[\\/]/).includes(".."))), z.string());

const workspaceFiles = hashesBelow(
  /^((agents|chatrooms|tasks|skills|bot|plugins)\/|(\.prettierrc\.yaml|\.markdownlint\.yaml|biome\.json)$)/,
);

const manifestSchema = z.object({
  version: z.string(),
  private: z.boolean(),
  /** The template's files, by their path in the workspace. */
  files: workspaceFiles,
  /** The installed skills, by their path in the project. */
  skills: hashesBelow(/^\.(claude|agents)\/skills\//),
  plugins: z.record(
    z.string().check(z.regex(/^[a-z][a-z0-9-]*$/)),
    z.object({ source: z.string(), files: workspaceFiles }),
  ),
});

export type Manifest = z.infer<typeof manifestSchema>;

const copiesSchema = z.pick(manifestSchema, { files: true, skills: true });

export function readManifest(root: string): Manifest {
  const empty = { version: "", private: false, files: {}, skills: {}, plugins: {} };
  const shared = read(join(root, MANIFEST), manifestSchema) ?? empty;
  const own = read(copiesPath(root), copiesSchema);
  return { ...shared, files: { ...shared.files, ...own?.files }, skills: { ...shared.skills, ...own?.skills } };
}

/** The copies that git ignores differ from clone to clone, so their hashes are kept in the local state. */
export function writeManifest(root: string, { files, skills, ...rest }: Manifest): void {
  const part = (untracked: boolean): Hashes =>
    Object.fromEntries(
      Object.entries(files).filter(([path]) => UNTRACKED.some((folder) => path.startsWith(folder)) === untracked),
    );
  write(copiesPath(root), { files: part(true), skills });
  write(join(root, MANIFEST), { ...rest, files: part(false), skills: {} });
}

export const readGlobalSkills = (root: string): Hashes | undefined =>
  read(globalSkillsPath(root), z.nullable(hashesBelow(/^skills\//))) ?? undefined;

export const writeGlobalSkills = (root: string, hashes: Hashes): void =>
  write(globalSkillsPath(root), Object.keys(hashes).length > 0 ? hashes : null);

function read<T>(file: string, schema: z.ZodMiniType<T>): T | undefined {
  const data = readBytes(file);
  try {
    return data && schema.parse(JSON.parse(new TextDecoder().decode(data)));
  } catch {
    throw new Failure(
      `${file}: this list of installed files is damaged. Restore it, or delete it and run: rounds init`,
    );
  }
}

const write = (file: string, value: unknown): void => replaceFile(file, `${JSON.stringify(value, null, 2)}\n`);
