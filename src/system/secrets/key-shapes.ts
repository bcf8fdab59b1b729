import { isTestPath } from "../../core/proof/check-files.ts";

export const KEY_SHAPES = new RegExp(
  `\\b(${[
    "sk-(ant|proj|svcacct|or)-[\\w-]{16,}|sk-[A-Za-z0-9]{32,}",
    "AIza[\\w-]{35}|ya29\\.[\\w-]{30,}|GOCSPX-[\\w-]{24,}",
    "gh[opusr]_[A-Za-z0-9]{30,}|github_pat_\\w{30,}|glpat-[\\w-]{20,}",
    "(AKIA|ASIA)(?![A-Z0-9]{9}EXAMPLE)[A-Z0-9]{16}\\b",
    "[sr]k_(live|test)_[A-Za-z0-9]{16,}|whsec_[A-Za-z0-9+/]{24,}",
    "xox[abeprs]-\\d[\\w-]{16,}|xapp-\\d-[\\w-]{16,}|hooks\\.slack\\.com/services/T\\w+/B\\w+/\\w{16,}",
    "discord(app)?\\.com/api/webhooks/\\d+/[\\w-]{30,}",
    "npm_[A-Za-z0-9]{36}|pypi-AgE[\\w-]{30,}|hf_[A-Za-z0-9]{30,}|SG\\.[\\w-]{20,24}\\.[\\w-]{39,}",
    // A registry's token in `.npmrc`, and the key in an Azure connection string.
    "(?<=:_authToken=)[\\w+/=.-]{20,}|(?<=;(Account|SharedAccess)Key=[+/]?)[A-Za-z0-9+/]{40,}={0,2}",
    "eyJ[\\w-]{10,2000}\\.eyJ[\\w-]{10,8000}\\.[\\w-]{20,}",
  ].join("|")})`,
  "g",
);
/** The key may be cut short, or stand in JSON with its line ends escaped. */
export const PRIVATE_KEY = /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY( BLOCK)?-----)((\s|\\[rn]){1,40}[A-Za-z0-9+/=]{16,})+/g;

const EXAMPLE_WORD = /example|sample|fake|dummy|mock|placeholder|your|redacted|123456|abcdef|qwerty/i;
const FILLER = /(.)\1{5}|(?<!^[sr]k_)test/i;
/** What secret scanners take for "this line is meant to be committed". */
const ALLOWED = /gitleaks:allow|pragma: allowlist secret/;
/** No real private key is shorter. */
const SHORTEST_PRIVATE_KEY = 60;

/** The keys of well-known shapes in a file's text, less those that are plainly made up or are marked as public. */
export function keysIn(path: string, text: string): string[] {
  // A test can generate a private key or a signed token, but only a vendor issues the other kinds.
  const isFixture = (key: string): boolean => /^(-----|eyJ)/.test(key) && isTestPath(path);
  const found = [...text.matchAll(KEY_SHAPES), ...text.matchAll(PRIVATE_KEY)]
    .filter(({ 0: key, index }) => !isFixture(key) && !isMeantToBeCommitted(key, text, index))
    .map(([key]) => key);
  return [...new Set(found)];
}

/** Whether a key in this text is plainly made up, or is marked as public. */
export const isMeantToBeCommitted = (key: string, text: string, index = text.indexOf(key)): boolean =>
  isExample(key) || ALLOWED.test(lineAround(text, index));

function isExample(key: string): boolean {
  if (key.startsWith("eyJ")) return EXAMPLE_WORD.test(Buffer.from(key.split(".")[1] ?? "", "base64url").toString());
  if (!key.startsWith("-----")) return EXAMPLE_WORD.test(key) || FILLER.test(key);
  // A whole private key is long enough to hold a word by chance.
  const body = key.slice(key.lastIndexOf("-") + 1);
  return body.length < SHORTEST_PRIVATE_KEY || EXAMPLE_WORD.test(body.slice(0, SHORTEST_PRIVATE_KEY));
}

function lineAround(text: string, index: number): string {
  const end = text.indexOf("\n", index);
  return text.slice(text.lastIndexOf("\n", index) + 1, end < 0 ? undefined : end);
}
