import { homedir } from "node:os";
import { join } from "node:path";
import * as z from "zod/mini";
import { Failure } from "../../core/protocol/failure.ts";
import { configSchema, type ProviderSettings } from "../../core/protocol/settings/config.ts";
import { referredTo } from "../../core/protocol/settings/model-choice.ts";
import { readSettings } from "../../core/protocol/settings/read-settings.ts";
import { PROVIDERS, type ProviderName, type Role, roleSchema } from "../../core/protocol/settings/role.ts";
import { wayOut } from "../../core/protocol/text/suggest.ts";
import { readOrEmpty } from "../../system/files/files.ts";
import { userConfigFolder } from "../../system/files/folders.ts";
import { isSessionVariable, noteReference } from "../../system/secrets/environment.ts";
import { redact } from "../../system/secrets/redact.ts";
import { isSecretName, looksSecret } from "../../system/secrets/secret-values.ts";
import { providerOf } from "../registry.ts";

/** What the user adds to a provider's command. */
export interface Extras {
  path?: string;
  args: string[];
  env: Record<string, string>;
  /** The variables of `env` that came by reference, as they were written. */
  references: Record<string, string>;
}

type Source = ProviderSettings & { place: string };

const userSchema = z.strictObject({
  providers: configSchema.shape.providers,
  agents: z._default(z.record(z.string(), z.pick(roleSchema, { args: true, env: true })), {}),
});

/** The workspace's come first and the user's last, so the user's win. Throws a `Failure` for one that is refused. */
export function extrasOf(provider: ProviderName, settings: ProviderSettings, role?: Role): Extras {
  const sources: Source[] = [
    { ...settings, place: `bot/config.yaml: providers.${provider}` },
    ...(role ? [{ args: role.args, env: role.env, place: `agents/${role.name}/role.md` }] : []),
    ...userSources(provider, role?.name),
  ];
  const path = sources.findLast((source) => source.path)?.path?.replace(/^~(?=\/)/, homedir());
  if (!["", "0", "false"].includes(process.env.ROUNDS_NO_EXTRAS ?? ""))
    return { path, args: [], env: {}, references: {} };
  const managed = providerOf(provider).cli?.managed ?? [];
  const written = Object.entries<string>(Object.assign({}, ...sources.map(({ env }) => env)));
  return {
    path,
    references: Object.fromEntries(written.flatMap(([name, value]) => (referredTo(value) ? [[name, value]] : []))),
    args: sources.flatMap(({ args, place }) => args.map((arg) => checkedArgument(arg, place, managed))),
    env: Object.fromEntries(
      sources.flatMap(({ env, place }) =>
        Object.entries(env).map(([name, value]) => [name, resolvedVariable(name, value, place, managed)]),
      ),
    ),
  };
}

/**
 * Registers the secrets that the user's own config refers to. Errors in that file are reported when a turn needs it.
 */
export function guardUsersKeys(): void {
  try {
    const { providers, agents } = userConfig();
    for (const { env } of [...Object.values(providers), ...Object.values(agents)]) {
      for (const [name, value] of Object.entries(env)) {
        const source = referredTo(value);
        if (source) noteReference(name, source, process.env[source] ?? "");
      }
    }
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
  }
}

const userConfigFile = (): string => join(userConfigFolder(), "config.yaml");

function userConfig(): z.infer<typeof userSchema> {
  const text = readOrEmpty(userConfigFile());
  if (!text) return { providers: {}, agents: {} };
  return readSettings(text, userSchema, userConfigFile(), {
    finish(read, refuse) {
      const unknown = Object.keys(read.providers).find(
        (name) => !PROVIDERS.some((known) => known === name.toLowerCase()),
      );
      return unknown
        ? refuse(["providers", unknown], `provider "${unknown}" is not known.${wayOut(unknown, PROVIDERS)}`)
        : read;
    },
  });
}

function userSources(provider: ProviderName, agent: string | undefined): Source[] {
  const config = userConfig();
  const named = (key: "providers" | "agents", wanted: string | undefined) =>
    Object.entries<ProviderSettings>(config[key])
      .filter(([name]) => name.toLowerCase() === wanted)
      .map(([name, extras]) => ({ ...extras, place: `${userConfigFile()}: ${key}.${name}` }));
  return [...named("providers", provider), ...named("agents", agent)];
}

function checkedArgument(arg: string, place: string, managed: string[]): string {
  if (redact(arg) !== arg)
    throw new Failure(
      `${place}: an argument holds a secret, which any process could read. Pass it under \`env\` as \${NAME}.`,
    );
  const overridden = managed.find((name) => overrides(arg, name));
  if (overridden)
    throw new Failure(`${place}: ${overridden} would override what rounds sets. Remove it from \`args\`.`);
  return arg;
}

/** `name` is a flag, or a key that `-c key=value` would set. A flag's value may be attached, and its words in camel case. */
function overrides(arg: string, name: string): boolean {
  if (/^-\w$/.test(name)) return arg.startsWith(name);
  const plain = (flag: string) => flag.toLowerCase().replace(/(?<=\w)-/g, "");
  if (name.startsWith("-")) return plain(arg.split("=")[0] ?? "") === plain(name);
  const key = /^(?:-c=?|--config=)?([^=]+)=/.exec(arg)?.[1]?.replace(/["' ]/g, "");
  return `${key}.`.startsWith(`${name}.`) || name.startsWith(`${key}.`);
}

/** Whether a variable's value is a secret written out, and not a reference to one. */
export const holdsSecret = (name: string, value: string): boolean =>
  !referredTo(value) && ((isSecretName(name) && looksSecret(value)) || redact(value) !== value);

function resolvedVariable(name: string, value: string, place: string, managed: string[]): string {
  if (!/^[A-Za-z_]\w*$/.test(name))
    throw new Failure(`${place}: "${name}" cannot name a variable. Use letters, digits and _.`);
  if (isSessionVariable(name) || managed.includes(name))
    throw new Failure(`${place}: ${name} would override what rounds sets. Remove it from \`env\`.`);
  const source = referredTo(value);
  if (source === undefined) {
    if (holdsSecret(name, value))
      throw new Failure(
        `${place}: ${name} looks like a secret. Export it in your shell, and write "\${${name}}" here.`,
      );
    return value;
  }
  const found = process.env[source];
  if (found === undefined)
    throw new Failure(`${place}: ${name} refers to ${source}, which is not set. Export it in your shell.`);
  noteReference(name, source, found);
  return found;
}
