// Decides which variables hold a secret. The name alone is not enough: SORT_KEY=created_at and TOKEN_EXPIRY=86400000 do
// not.
import { ifPossible } from "../files/files.ts";

const SECRET_NAME = /(^|_)(API_?KEY|KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?|PAT|CUSTOM_HEADERS)(_|$)/i;
/** Such variables say where a secret is, or which one is meant. */
const POINTER_NAME = /_(FILE|PATH|DIR|URL|ID|NAME|HELPER|TTL_MS)$|^GIT_CONFIG_KEY_/i;
const KINDS_OF_KEY =
  "API|SECRET|PRIVATE|ACCESS|DEPLOY|SIGNING|ENCRYPTION|MASTER|AUTH|LICENSE|APP|SERVICE|ROLE|ADMIN|CLIENT";
/** A name that says outright that its value is a credential. */
const CREDENTIAL_NAME = new RegExp(
  `(TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|(^|_)(PASS|PWD?|PAT|CREDENTIALS?|CUSTOM_HEADERS|(${KINDS_OF_KEY})_?KEY))(_(\\d+|BASE|VALUE|PROD|PRODUCTION|STAGING|LIVE|TEST|DEV|LOCAL|OLD|NEW|ADMIN|ROOT|READONLY))?$`,
  "i",
);
/** Anything shorter would match ordinary words. */
const SHORTEST_SECRET = 8;
/** A word, a number, or the two together as in `v2` and `sha256`. */
const WORD = /^([a-z]{0,20}|[A-Z]{1,20}|[a-z]{0,20}([A-Z][a-z]{2,20})+)\d{0,4}$|^\d+[a-z]{0,2}$/;
/** The login of a URL, or of a Go data source such as `me:password@tcp(db)`. A port and a path are no password. */
const LOGIN = /:\/\/([^\s:/@]*):([^\s/]+|(?!\d+\/)[^\s@]+)@|^([\w.-]+):(\S+)@(?:tcp|unix)\(/;
/** A setting inside a value, as in a connection string, a URL's query or JSON. */
const INNER_SETTING = /(?<=^|[\s;?&{,])"?(\w+)(?:=|": ?")([^\s;&"]+)/g;
/** A word or a variable. A longer run of letters is a passphrase, unless it ends as long English words do. */
const ORDINARY = /^([A-Za-z][a-z]{0,11}(ion|ment|ator|ity|[ae]nce|ture)?|\$\{?[A-Z_]+\}?)$/;
/** What a template leaves for the user to fill in. */
const PLACEHOLDER = /^(<[^\d]*>|(your|change|replace|insert|enter)([-_ ][a-z]{1,12})+)$/i;
/** What a stand-in for development is made of, as in `JWT_SECRET=my_secret_key`. Code uses the same words. */
const STAND_IN_WORD = /^(my|the|some|super|dev|test|local|api|app|auth|access|refresh|secret|key|token|password)$/;
const FILE_NAME = /^([A-Z]:)?[\w~./\\ -]+\.(json|pem|key|crt|p8|p12|pfx|jks|txt|ya?ml|toml)$/i;
/** A command that prints the secret, or its address in 1Password. */
const LOOKUP = /^(\$\(.*\)|op:\/\/.*)$/;

export const isSecretName = (name: string): boolean => SECRET_NAME.test(name) && !POINTER_NAME.test(name);

export const isCredentialName = (name: string): boolean => CREDENTIAL_NAME.test(name) && !/^(OLD)?PWD$/.test(name);

/** Excludes references, plain words and placeholders, which would be masked everywhere they appear. */
export const looksSecret = (value: string): boolean =>
  value.length >= SHORTEST_SECRET && !isReference(value) && !ORDINARY.test(value) && !PLACEHOLDER.test(value);

/** Whether a value only says where the secret is. */
export const isReference = (value: string): boolean =>
  isPath(value) || FILE_NAME.test(value) || (LOOKUP.test(value) && !looksRandom(value, 16));

/** Whether a value has no words but those of its variable's name, and the likes of `secret`. */
function isStandIn(name: string, value: string): boolean {
  const ownWords = name.toLowerCase().split("_");
  const words = value.toLowerCase().split(/[-_]/);
  return words.every((word) => ownWords.includes(word) || STAND_IN_WORD.test(word));
}

/** One key in Base64 out of 64 begins with a slash. */
const isPath = (value: string): boolean =>
  /^~?\/[^+=]*$/.test(value) && !(/^[A-Za-z\d/]{32,}$/.test(value) && looksRandom(value, 12));

/** Whether it is more than words and numbers with punctuation between them. */
export const looksRandom = (value: string, shortest = SHORTEST_SECRET): boolean =>
  value.split(/[^A-Za-z0-9]+/).some((part) => part.length >= shortest && !WORD.test(part));

/** The parts of a variable's value to mask everywhere. In an env file, a random-looking value counts under any name. */
export function secretsIn(name: string, value: string, inEnvFile = false): string[] {
  const inner = [...value.matchAll(INNER_SETTING)].flatMap(([, key = "", text = ""]) =>
    isCredentialName(key) && looksSecret(text) ? [text] : [],
  );
  const [user, password] =
    LOGIN.exec(value)
      ?.slice(1)
      .filter((part) => part !== undefined) ?? [];
  // A password that is also the user's name, as in a database for development, is an ordinary word.
  if (user && password === user && !looksRandom(user)) return inner;
  if (password) return [password, ifPossible(() => decodeURIComponent(password)) ?? "", ...inner].filter(looksSecret);
  const isSecret =
    isCredentialName(name) ||
    (isSecretName(name) && looksRandom(value)) ||
    (inEnvFile && !/_(ID|FILE|PATH|DIR|HOST|SHA|VERSION)$/i.test(name) && looksRandom(value, 20));
  if (!isSecret || !looksSecret(value) || isStandIn(name, value)) return inner;
  return [...new Set([value, ...inner, ...keysWithin(value)])];
}

/** The keys in a value that holds more, such as `Bearer KEY`, a list of keys, or a URL with one in its path. */
function keysWithin(value: string): string[] {
  // The first lines of different private keys can be the same.
  if (value.includes("-----BEGIN")) return [];
  const path = /^\w+:\/\/[^/]+(.*)/.exec(value)?.[1];
  return (path?.split(/[/?&=]/) ?? value.split(/[\s,;"']/)).filter(
    (part) => looksRandom(part, 20) && looksSecret(part),
  );
}

/** A secret as it is, in JSON, in a URL, and in Base64, as a manifest or a Basic header has it, at each of the three offsets. */
export function spellings(secret: string): string[] {
  const inBase64 = [0, 1, 2].map((offset) => {
    const bytes = Buffer.from(" ".repeat(offset) + secret);
    // The characters at either end also depend on the neighbouring bytes.
    return bytes.toString("base64").slice(Math.ceil((offset * 4) / 3), Math.floor((bytes.length * 4) / 3));
  });
  const inJson = JSON.stringify(secret).slice(1, -1);
  return [...new Set([secret, inJson, ifPossible(() => encodeURIComponent(secret)) ?? secret, ...inBase64])];
}
