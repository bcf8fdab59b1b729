import * as z from "zod/mini";

const texts = z._default(z.array(z.string()), []);

const grants = z.strictObject({
  /** Hosts beyond the package registries, as `api.stripe.com`, `*.example.com` or `localhost:8080`. */
  domains: texts,
  /** Folders beyond the work folder. A relative one starts at the project. */
  write: texts,
  /** Secret-looking variables to let in. */
  env: texts,
  /** What runs with the user's rights: `check:<name>`, `setup`, `hooks` or a `Bash(…)` rule. */
  outside: texts,
});

/** `sandbox` in `bot/config.yaml`. */
export const sandboxSchema = z.optional(z.union([grants, z.boolean()]));

export type SandboxGrants = z.infer<typeof grants>;

/** One more entry for one of the lists. */
export interface SandboxGrant {
  key: keyof SandboxGrants;
  value: string;
}

export const NO_GRANTS: SandboxGrants = { domains: [], write: [], env: [], outside: [] };

/** What the config opens in the sandbox. Undefined if it turns the sandbox off. */
export function sandboxGrants({ sandbox }: { sandbox?: SandboxGrants | boolean }): SandboxGrants | undefined {
  if (sandbox === false) return undefined;
  return typeof sandbox === "object" ? sandbox : NO_GRANTS;
}
