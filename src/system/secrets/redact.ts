import { type EnvVariable, findEnvFiles, readEnvFile } from "./env-files.ts";
import { KEY_SHAPES, PRIVATE_KEY } from "./key-shapes.ts";
import { isCredentialName, isReference, looksRandom, looksSecret, secretsIn, spellings } from "./secret-values.ts";

export const MASK = "[redacted]";

const URL_PASSWORD = /(:\/\/[^\s:/@]{0,200}:)([^\s/@]{8,200})(?=@)/g;
const SEARCH_AGAIN_MS = 2000;

/** What this process must never write. A secret stays in here after its file has changed, as it may still be valid. */
const guarded = {
  values: new Set<string>(),
  /** A weak password is masked only in context, such as after its name. This maps each such text to its replacement. */
  inContext: new Map<string, string>(),
  project: undefined as { folder: string; files: string[]; searchedAt: number } | undefined,
};

/** Masks the values of secret variables, from the environment and the project's env files, and well-known kinds of key. */
export function redact(text: string): string {
  return redactor()(text);
}

/** `redact` for many texts: it reads the environment and the files once. */
export function redactor(): (text: string) => string {
  for (const variable of projectVariables()) guardVariable(variable);
  const inEnvironment = Object.entries(process.env).flatMap(([name, value = ""]) => secretsIn(name, value));
  const secrets = [...inEnvironment, ...guarded.values].sort((a, b) => b.length - a.length);
  const replacements = [...secrets.map((secret) => [secret, MASK] as const), ...guarded.inContext];
  return (text) =>
    replacements
      .reduce((masked, [secret, mask]) => masked.replaceAll(secret, () => mask), text)
      .replace(KEY_SHAPES, MASK)
      .replace(PRIVATE_KEY, `$1${MASK}`)
      .replace(URL_PASSWORD, (whole, start, password) => (looksRandom(password) ? start + MASK : whole));
}

/** `value`, which is JSON, with every text in it redacted. */
export function redactData<T>(value: T, mask = redactor()): T {
  // A reviver would take longer than the rest of a large fold's commit, in which most texts repeat.
  const masked = new Map<string, string>();
  const visit = (part: unknown): unknown => {
    if (typeof part === "string") return masked.get(part) ?? masked.set(part, mask(part)).get(part);
    if (typeof part !== "object" || part === null) return part;
    const fields = part as Record<string, unknown>;
    for (const key of Object.keys(fields)) fields[key] = visit(fields[key]);
    return part;
  };
  return visit(JSON.parse(JSON.stringify(value))) as T;
}

/** Masks this value from now on, whatever the variable that it came from is called. */
export function keepSecret(value: string): void {
  if (looksSecret(value)) guarded.values.add(value);
}

/** Masks the secrets in this project's env files from now on. They are read when there is a text to mask. */
export function guardProject(folder: string): void {
  if (guarded.project?.folder !== folder) guarded.project = { folder, files: [], searchedAt: 0 };
}

export function projectVariables(): EnvVariable[] {
  const { project } = guarded;
  if (!project) return [];
  if (Date.now() - project.searchedAt > SEARCH_AGAIN_MS) {
    // In a sandbox, only the work folder's copies of the files may be readable.
    const folders = new Set([project.folder, process.env.ROUNDS_TURN ? process.cwd() : project.folder]);
    project.files = [...folders].flatMap(findEnvFiles);
    project.searchedAt = Date.now();
  }
  return project.files.flatMap(readEnvFile);
}

function guardVariable({ name, value }: EnvVariable): void {
  const secrets = secretsIn(name, value, true);
  // Mask each line of a multi-line secret too, since output is redacted line by line.
  for (const secret of secrets)
    for (const part of [...spellings(secret), ...secret.split("\n").filter((line) => looksRandom(line))])
      keepSecret(part);
  if (secrets.length > 0 || value.length < 4) return;
  if (isCredentialName(name) && !isReference(value) && !/^(true|false|null|none|[/$~].*)$/i.test(value))
    for (const quote of ["", '"', "'"]) guarded.inContext.set(`${name}=${quote}${value}`, `${name}=${quote}${MASK}`);
  const [login, user] = /(:\/\/[^\s:/@]*:)[^\s/]+@/.exec(value) ?? [];
  if (login) guarded.inContext.set(login, `${user}${MASK}@`);
}
