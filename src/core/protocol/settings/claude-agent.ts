import * as z from "zod/mini";
import { Failure } from "../failure.ts";
import { frontMatter } from "../text/front-matter.ts";
import { cleanFile } from "../text/plain-text.ts";
import { ABILITIES, DEFAULT_PROVIDER } from "./abilities.ts";
import { writeRole } from "./edit-settings.ts";
import { readSettings } from "./read-settings.ts";
import { roleSchema } from "./role.ts";

const list = z.optional(z.array(z.string()));

/** The keys of Claude Code's agent files that say whether an agent edits. */
export const toolsSchema = z.object({ tools: list, disallowedTools: list, permissionMode: z.optional(z.string()) });

const agentSchema = z.extend(roleSchema, toolsSchema.shape);
type Header = Partial<z.infer<typeof agentSchema>>;

export interface ClaudeAgent {
  name: string;
  /** The same agent as a `role.md`. */
  file: string;
  /** The keys that are no setting of a role, or whose value is not one that the setting takes. */
  leftOut: string[];
}

/** Lines of the example dialogues that many descriptions contain. When unindented, they look like keys. */
const DIALOGUE = /^(user|assistant|context|example\w*|commentary)$/i;

/**
 * Reads a file that Claude Code would load as an agent: one whose front matter has a name and a description.
 * Claude Code ignores whatever else it does not understand there, so each key is read on its own and none is a fault.
 */
export function readClaudeAgent(text: string): ClaudeAgent | undefined {
  const parts = frontMatter(cleanFile(text));
  if (parts.kind !== "closed") return undefined;
  const header: Header = {};
  const leftOut = new Set<string>();
  for (const entry of parts.header.join("\n").split(/\n(?=[^\s#-])/)) {
    const key = /^["']?([\w-]+)["']?\s*:/.exec(entry)?.[1];
    if (!key || DIALOGUE.test(key)) continue;
    const setting = Object.keys(agentSchema.shape).find((known) => known.toLowerCase() === key.toLowerCase());
    const value = setting && readEntry(entry, setting as keyof Header);
    if (!setting || value === undefined) leftOut.add(key);
    else Object.assign(header, { [setting]: value });
  }
  // Elsewhere, `command` is the name of a slash command.
  if (header.command && !ABILITIES[header.provider ?? DEFAULT_PROVIDER].needsCommand) leftOut.add("command");
  const { name, description, tools: _tools, disallowedTools: _denied, permissionMode: _mode, ...settings } = header;
  if (!name?.trim() || !description?.trim()) return undefined;
  const fields = {
    description: withoutExamples(description),
    ...settings,
    command: leftOut.has("command") ? undefined : settings.command,
    permissions: settings.permissions ?? (isReadOnly(header) ? "read-only" : undefined),
  };
  return { name, file: writeRole(fields, parts.body), leftOut: [...leftOut] };
}

export function isReadOnly({ tools, disallowedTools, permissionMode }: z.infer<typeof toolsSchema>): boolean {
  const edits = (tool: string): boolean => /(^|\s)(Edit|Write|MultiEdit|\*)(\(|\s|$)/i.test(tool);
  return permissionMode === "plan" || !!disallowedTools?.some(edits) || tools?.some(edits) === false;
}

function readEntry(entry: string, key: keyof Header): unknown {
  const schema = z.pick(agentSchema, { [key]: true } as Record<keyof Header, true>);
  try {
    return readSettings(entry.replaceAll(/^\t+/gm, "  "), schema, "", { ignoreUnknown: true })[key];
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}

/** Strips the examples, which only tell Claude Code when to call the agent. Here a description is one line. */
function withoutExamples(description: string): string {
  const text = description.replaceAll(/\\+n|\s+/g, " ").trim();
  return text.replace(/ *(Examples?:? *)?<example>.*| Examples?:$/i, "") || text;
}
