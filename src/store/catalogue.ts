import { extname, join } from "node:path";
import { Failure } from "../core/protocol/failure.ts";
import { readName } from "../core/protocol/names.ts";
import { readRole } from "../core/protocol/settings/read-role.ts";
import { readWorkflow } from "../core/protocol/settings/read-workflow.ts";
import type { Role } from "../core/protocol/settings/role.ts";
import type { Workflow } from "../core/protocol/settings/workflow.ts";
import { cite } from "../core/protocol/text/plain-text.ts";
import { wayOut } from "../core/protocol/text/suggest.ts";
import { packageRoot } from "../installation.ts";
import { listFolder, readText } from "../system/files/files.ts";
import type { Workspace } from "./workspace.ts";

const KINDS = {
  workflow: { folder: "bot/workflows", extensions: [".yaml", ".yml"] },
  preset: { folder: "agents/_presets", extensions: [".md"] },
};

export interface Entry {
  name: string;
  /** Relative to the workspace, for messages. */
  place: string;
  text: string;
}

/** The workflows or presets on offer, by name. A workspace's own file hides the package's of the same name. */
export function entriesOf(workspace: Workspace | undefined, kind: keyof typeof KINDS): Entry[] {
  const { folder, extensions } = KINDS[kind];
  const found = new Map<string, Entry>();
  for (const root of workspace ? [packageRoot, workspace.root] : [packageRoot]) {
    for (const file of listFolder(join(root, folder))) {
      const extension = extname(file.name);
      if (!file.isFile() || /^[._]/.test(file.name) || !extensions.includes(extension.toLowerCase())) continue;
      const name = readName(file.name.slice(0, -extension.length));
      found.set(name, { name, place: `${folder}/${file.name}`, text: readText(join(root, folder, file.name)) ?? "" });
    }
  }
  return [...found.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
}

export function entryNamed(workspace: Workspace | undefined, kind: keyof typeof KINDS, given: string): Entry {
  const all = entriesOf(workspace, kind);
  const entry = all.find(({ name }) => name === readName(given));
  if (entry) return entry;
  const names = all.map(({ name }) => name);
  throw new Failure(`There is no ${kind} ${cite(given)}.${wayOut(given, names)}`);
}

export const workflowIn = ({ text, place }: Entry): Workflow => readWorkflow(text, place);

/** A role file from anywhere, with its faults named by its own path. */
export function roleIn({ name, place, text }: Entry): Role {
  try {
    return readRole(text, name);
  } catch (error) {
    throw error instanceof Failure ? new Failure(error.message.replace(`agents/${name}/role.md`, () => place)) : error;
  }
}

/** Returns `read`'s result for an entry, or its error. One broken file must not hide the others from a listing. */
export function tried<T>(entry: Entry, read: (entry: Entry) => T): T | string {
  try {
    return read(entry);
  } catch (error) {
    if (error instanceof Failure) return error.message;
    throw error;
  }
}
