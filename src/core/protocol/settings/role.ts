import * as z from "zod/mini";

export const PROVIDERS = ["claude", "codex", "gemini", "copilot", "command", "manual"] as const;
export const PERMISSIONS = ["read-only", "edit", "auto", "sandbox", "bypass"] as const;

export type ProviderName = (typeof PROVIDERS)[number];
export type Permissions = (typeof PERMISSIONS)[number];

/** The front matter of `role.md`. */
export const roleSchema = z.strictObject({
  name: z.optional(z.string()),
  description: z._default(z.string(), ""),
  provider: z._default(z.enum(PROVIDERS), "claude"),
  command: z.optional(z.string()),
  model: z.optional(z.string()),
  effort: z.optional(z.string()),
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
  status: z._default(z.enum(["active", "benched", "retired"]), "active"),
});

/** `name` is the folder's name in lower case; `text` is the Markdown below the front matter. */
export type Role = Omit<z.infer<typeof roleSchema>, "name"> & { name: string; text: string };
