const MASK = "[redacted]";

const SECRET_NAME = /(^|_)(API_?KEY|KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?|PAT|CUSTOM_HEADERS)(_|$)/i;
/** Such variables say where a secret is, or which one is meant. */
const POINTER_NAME = /_(FILE|PATH|DIR|URL|ID|NAME|HELPER|TTL_MS)$|^GIT_CONFIG_KEY_/i;
const KEY_SHAPES =
  /\b(sk-(ant|proj|svcacct|or)-[\w-]{16,}|sk-[A-Za-z0-9]{32,}|AIza[\w-]{35}|gh[opusr]_[A-Za-z0-9]{30,}|github_pat_\w{30,}|ya29\.[\w-]{30,})/g;
/** Anything shorter would match ordinary words. */
const SHORTEST_SECRET = 8;

const referenced = new Set<string>();

/** Masks the values of secret-looking environment variables, and anything shaped like a provider's key. */
export function redact(text: string): string {
  return redactor()(text);
}

/** `redact` for many texts: it reads the environment once. */
export function redactor(): (text: string) => string {
  const named = Object.keys(process.env)
    .filter(isSecretName)
    .map((name) => process.env[name] ?? "");
  const secrets = [...named, ...referenced].filter(looksSecret).sort((a, b) => b.length - a.length);
  return (text) => secrets.reduce((masked, secret) => masked.replaceAll(secret, MASK), text).replace(KEY_SHAPES, MASK);
}

export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name) && !POINTER_NAME.test(name);
}

/** Not a path or a plain word, which would be masked wherever they stand. */
export function looksSecret(value: string): boolean {
  return value.length >= SHORTEST_SECRET && !/^(~?\/[^+=]*|[a-z]{1,12})$/.test(value);
}

/** Masks this value from now on, whatever the variable that it came from is called. */
export function keepSecret(value: string): void {
  referenced.add(value);
}
