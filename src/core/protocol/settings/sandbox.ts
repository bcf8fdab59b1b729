import * as z from "zod/mini";
import { cite } from "../text/plain-text.ts";
import { didYouMean } from "../text/suggest.ts";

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

const RULE_NAMES = { domains: "Domain", write: "Folder", env: "Variable", outside: "Outside" } as const;

/** How `rounds allow` takes a grant, as in `Domain(api.stripe.com)`. */
export const grantRule = ({ key, value }: SandboxGrant): string => `${RULE_NAMES[key]}(${value})`;

export function readGrantRule(rule: string): SandboxGrant | undefined {
  const [, name = "", value = ""] = /^(\w+)\((.*)\)$/s.exec(rule.trim()) ?? [];
  const found = Object.entries(RULE_NAMES).find(([, known]) => known.toLowerCase() === name.toLowerCase());
  return found && { key: found[0] as SandboxGrant["key"], value: value.trim() };
}

/** A grant as the sandbox needs it, or why it would open nothing. `checks` are the names of the configured ones. */
export function readGrant({ key, value }: SandboxGrant, checks: string[]): { value: string } | { fault: string } {
  const refuse = (fault: string) => ({ fault: `${cite(value)} ${fault}` });
  switch (key) {
    case "domains": {
      const host = value.toLowerCase().replace(/^\w+:\/\/|\/.*/g, "");
      if (/^(localhost|127\.0\.0\.1)$/.test(host)) return refuse(`needs its port, as in ${host}:5432.`);
      return /^((\*\.(?=.+\.))?[\w-]+(\.[\w-]+)*|\[[\da-f:]+\])(:\d{1,5})?$/.test(host)
        ? { value: host }
        : refuse("is not a host. Write it like api.stripe.com, *.example.com or localhost:5432.");
    }
    case "write": {
      const folder = value.replace(/^\$\{?HOME\}?(?=\/|$)/, "~").replace(/(?<=.)\/(\*\*?)?$/, "");
      return folder && !/[*?$]/.test(folder)
        ? { value: folder }
        : refuse("is not a folder. Write it like ~/.cache/my-tool.");
    }
    case "env": {
      const name = value.replace(/^\$/, "");
      // The value may be a secret, so it is not shown.
      return /^\w+$/.test(name)
        ? { value: name }
        : { fault: "it takes a variable's name alone, such as DATABASE_URL." };
    }
    case "outside": {
      if (/^Bash\(.*\S.*\)$/s.test(value)) return { value };
      const name = value.toLowerCase().replace(/^check: */, "");
      if (["setup", "hooks"].includes(value.toLowerCase())) return { value: name };
      // A check that is not configured may be a detected one.
      if (checks.includes(name) || (checks.length === 0 && name !== value.toLowerCase()))
        return { value: `check:${name}` };
      return refuse(
        `is not known.${didYouMean(name, checks)} Write check:<name>, setup, hooks or a rule such as Bash(docker *).`,
      );
    }
  }
}
