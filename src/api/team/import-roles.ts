import { readFileSync, statSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import * as z from "zod/mini";
import { EXIT, Failure } from "../../core/protocol/failure.ts";
import { asAgentName, readName } from "../../core/protocol/names.ts";
import { isReadOnly, readClaudeAgent, toolsSchema } from "../../core/protocol/settings/claude-agent.ts";
import { setRoleValue } from "../../core/protocol/settings/edit-settings.ts";
import { readSettings } from "../../core/protocol/settings/read-settings.ts";
import { type Role, roleSchema } from "../../core/protocol/settings/role.ts";
import { decodeFile } from "../../core/protocol/text/decode.ts";
import { frontMatter } from "../../core/protocol/text/front-matter.ts";
import { cleanFile } from "../../core/protocol/text/plain-text.ts";
import { shellWords } from "../../core/protocol/text/shell-words.ts";
import { roleIn } from "../../store/catalogue.ts";
import type { Recruit } from "./agents.ts";
import { type RoleFields, roleFile } from "./role-file.ts";
import { isNoRoleName, markdownBelow, stemOf } from "./role-files.ts";

export interface Imported extends Recruit {
  path: string;
  /** Its name in the file, if it could not keep that. */
  renamedFrom?: string;
  /** The keys of its front matter that were not taken over. */
  leftOut: string[];
}

export interface Import {
  recruits: Imported[];
  /** The folder's Markdown files that are no agents. */
  passedOver: string[];
  /** Why each of the others cannot be added. */
  faults: string[];
}

export interface ImportOptions {
  /** What the user gave on the command line. It outranks the files. */
  settings: RoleFields;
  name?: string;
  /** The names of the agents that there are. */
  team: string[];
}

type RoleFile = Omit<Imported, "renamedFrom"> & { role: Role; isClaudes: boolean };

/** The agents in a Markdown role file, or in a folder of them. One faulty file does not hold back the rest. */
export function importRoles(path: string, options: ImportOptions): Import {
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found) throw new Failure(`${path} is not there. Name a Markdown role file, or a folder of them.`);
  const { files, passedOver, faults } = found.isDirectory()
    ? readFolder(path)
    : { files: [readFile(path)], passedOver: [], faults: [] };
  if (files.length + faults.length === 0)
    throw new Failure(`${path} has no role files: no NAME.md, NAME/role.md or Claude Code agent file.`);
  if (options.name && files.length > 1)
    throw new Failure(`${path} has ${files.length} roles, which name themselves. Leave out the name.`, EXIT.usage);

  const names = new Map<string, RoleFile>();
  for (const file of files) {
    const name = options.name ? readName(options.name) : freeName(file, names);
    if (options.name || !options.team.includes(name)) names.set(name, file);
    else faults.push(takenFault(name, file.path));
  }
  const recruits = [...names].map(([name, file]) => recruitFrom(file, name, names, options));
  return { recruits, passedOver, faults };
}

function readFolder(folder: string): { files: RoleFile[] } & Omit<Import, "recruits"> {
  const found = { files: [] as RoleFile[], passedOver: [] as string[], faults: [] as string[] };
  for (const path of markdownBelow(folder)) {
    // Below the folder itself, plain Markdown is more likely a document than a role.
    const isPlaced = basename(path) === "role.md" || resolve(dirname(path)) === resolve(folder);
    const mayBePlain = isPlaced && !isNoRoleName(stemOf(path));
    try {
      const isAgent = mayBePlain || (basename(path) !== "SKILL.md" && readClaudeAgent(readFileSync(path, "utf8")));
      if (isAgent) found.files.push(readFile(path));
      else found.passedOver.push(path);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      found.faults.push(error.message);
    }
  }
  return found;
}

function readFile(path: string): RoleFile {
  const text = decodeFile(readFileSync(path), path);
  const stem = stemOf(path);
  // `role.md` is our own format, so it is parsed strictly.
  const agent = basename(path) === "role.md" ? undefined : readClaudeAgent(text);
  const role = roleIn({ name: stem, place: path, text: agent?.file ?? text });
  if (agent) return { ...agent, path, role, isClaudes: true };
  if (!role.text && !role.description && !role.command) throw new Failure(`${path} is empty. Write the role in it.`);

  const parts = frontMatter(cleanFile(text));
  const { header, line } = parts.kind === "closed" ? parts : { header: [], line: 1 };
  const schema = z.extend(toolsSchema, { name: roleSchema.shape.name, permissions: z.optional(z.string()) });
  const stated = readSettings(header.join("\n"), schema, path, { firstLine: line, ignoreUnknown: true });
  const file = isReadOnly(stated) && !stated.permissions ? roleFile(text, { permissions: "read-only" }) : text;
  return { name: stated.name || stem, file, path, role, leftOut: [], isClaudes: false };
}

/** Two files may have one name, or long names that begin alike. The later one gets a number. */
function freeName({ name }: RoleFile, taken: Map<string, unknown>): string {
  for (let n = 1; ; n++) {
    const numbered = asAgentName(name, n > 1 ? `-${n}` : "");
    if (!taken.has(numbered)) return numbered;
  }
}

const takenFault = (name: string, path: string): string =>
  `${path}: there is an agent ${name} already. To add it too: rounds agent add NEW-NAME --from ${shellWords([path])}`;

function recruitFrom(source: RoleFile, name: string, all: Map<string, RoleFile>, options: ImportOptions): Imported {
  const { settings, team } = options;
  const { path, role, isClaudes } = source;
  const ownLead = role.reports_to && asAgentName(role.reports_to);
  const keepsLead = ownLead && (!isClaudes || all.has(ownLead) || team.includes(ownLead));
  const given = settings.reports_to === name ? undefined : settings.reports_to;
  // A lead given for the whole folder applies only to the roles that have none.
  const reports_to = keepsLead && !(options.name && given) ? ownLead : given;
  const base = ownLead && !keepsLead ? setRoleValue(source.file, "reports_to", undefined) : source.file;
  return {
    name,
    path,
    file: roleFile(base, { ...settings, reports_to }),
    renamedFrom: options.name || name === readName(source.name) ? undefined : source.name,
    leftOut: ownLead && !keepsLead ? [...source.leftOut, "reports_to"] : source.leftOut,
  };
}
