import * as z from "zod/mini";
import type { Via } from "../outcome-schema.ts";

export type { Via } from "../outcome-schema.ts";

export const PROVIDERS = ["claude", "codex", "gemini", "copilot", "acp", "command", "manual"] as const;
export const PERMISSIONS = ["read-only", "edit", "auto", "sandbox", "bypass"] as const;
export const AGENT_STATUSES = ["active", "benched", "retired"] as const;

export type ProviderName = (typeof PROVIDERS)[number];
export type Permissions = (typeof PERMISSIONS)[number];

/** An entry of `fallback` or `escalate`. On the role's own CLI, what it leaves out is the role's. */
const alternativeSchema = z.strictObject({
  provider: z.optional(z.enum(PROVIDERS)),
  command: z.optional(z.string()),
  model: z.optional(z.string()),
  effort: z.optional(z.string()),
  env: z.optional(z.record(z.string(), z.string())),
  /** Unset: the level that the role has on its own provider. */
  permissions: z.optional(z.enum(PERMISSIONS)),
  /** Whether it may be billed although a subscription pays for the role's own model. */
  paid: z.optional(z.boolean()),
});

export type Alternative = z.infer<typeof alternativeSchema>;

/** A bare name is a provider's, or else a model's. */
function fromName(name: string): Alternative {
  const provider = PROVIDERS.find((known) => known === name.toLowerCase());
  return provider ? { provider } : { model: name };
}

const alternatives = z._default(z.array(z.union([alternativeSchema, z.pipe(z.string(), z.transform(fromName))])), []);

/** The front matter of `role.md`. */
export const roleSchema = z.strictObject({
  name: z.optional(z.string()),
  description: z._default(z.string(), ""),
  provider: z._default(z.enum(PROVIDERS), "claude"),
  command: z.optional(z.string()),
  model: z.optional(z.string()),
  effort: z.optional(z.string()),
  /** What takes over, in order, while its own model is at a usage limit or out of reach. */
  fallback: alternatives,
  /** What takes a task over after each failed attempt. */
  escalate: alternatives,
  args: z._default(z.array(z.string()), []),
  env: z._default(z.record(z.string(), z.string()), {}),
  /** Unset: `sandbox` where the provider has one and it works on this machine, and `edit` where not. */
  permissions: z.optional(z.enum(PERMISSIONS)),
  /** Tool rules for this agent alone, beside the config's `allow`. */
  allow: z._default(z.array(z.string()), []),
  /** What it takes from the user's own set-up: `skills`, `web`, `mcp` (every server) or `mcp:<server>`. */
  uses: z._default(z.array(z.string()), []),
  session: z._default(z.enum(["auto", "preserve", "fresh"]), "auto"),
  reports_to: z.optional(z.string()),
  status: z._default(z.enum(AGENT_STATUSES), "active"),
});

/** `name` is the folder's name in lower case; `text` is the Markdown below the front matter. */
export type Role = Omit<z.infer<typeof roleSchema>, "name"> & {
  name: string;
  text: string;
  /** Set on the role as it runs on one of its alternatives. */
  via?: Via;
};
