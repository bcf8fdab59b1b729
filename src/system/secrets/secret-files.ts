import { basename } from "node:path";

const ENV_FILE =
  /^(\.env(rc)?([._ ~-].*)?|env\.(local|dev(elopment)?|staging|prod(uction)?)|.+\.env(\.(local|bak|backup|old)|~)?|\.dev\.vars(\..+)?|\.flaskenv)$/i;
/** Cookiecutter Django's layout, as in `.envs/.production/.postgres`. */
const IN_ENV_FOLDER = /(^|\/)\.envs\/(\.?[\w-]+\/)?\.(?!git)\w+$/;
/** These list the variables with made-up values, and are meant to be committed. */
const TEMPLATE = /(^|[.-]|env_)(example|sample|template|tmpl|dist|defaults|schema)([.-]|$)|\.(md|[cm]?[jt]sx?|py)$/i;
const KEY_FILE =
  /^(id_(rsa|dsa|ecdsa|ed25519)(_sk)?|\.(netrc|pgpass|pypirc|git-credentials|htpasswd)|credentials(\.json)?|(service[-_]?account|client_secret).*\.json|secrets?\.(json|ya?ml|toml)|.+\.(pem|key|p12|pfx|jks|keystore|tfstate|tfstate\.backup|tfvars))$/i;

/** A file of `NAME=value` lines with real values, such as `.env` or `.env.production`. */
export const isEnvFile = (path: string): boolean =>
  (ENV_FILE.test(basename(path)) || IN_ENV_FOLDER.test(path)) && !TEMPLATE.test(basename(path));

/** Whether a file's name says that it holds secrets. Ask only about untracked files: a tracked one is the user's choice. */
export const isSecretFile = (path: string): boolean =>
  isEnvFile(path) || (KEY_FILE.test(basename(path)) && !TEMPLATE.test(basename(path)));
