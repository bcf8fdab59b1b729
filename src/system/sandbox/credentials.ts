import { existsSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { readOrEmpty } from "../files/files.ts";
import { claudeFolder, realPath, userConfigFolder } from "../files/folders.ts";
import { isSecretName, secretsIn } from "../secrets/secret-values.ts";
import { isRegistryVariable } from "./registries.ts";
import { toolFolders } from "./tool-folders.ts";

const IN_HOME = `.ssh .gnupg .aws .azure .oci .kube .docker/config.json .vault-token .terraformrc .terraform.d/credentials.tfrc.json
  .fly .pulumi/credentials.json .netrc .git-credentials .pgpass .pypirc .password-store .local/share/keyrings Library/Keychains
  .bash_history .zsh_history .claude.json .codex/auth.json .gemini/oauth_creds.json .gemini/.env .copilot/config.json
  .gem/credentials`;
const PROFILES = ".profile .bash_profile .bashrc .zshenv .zprofile .zshrc .config/fish/config.fish";
const IN_CONFIG = "gcloud gh glab-cli hub doctl op rclone git/credentials github-copilot";
const NAMED_BY = `GOOGLE_APPLICATION_CREDENTIALS CLOUDSDK_CONFIG AWS_SHARED_CREDENTIALS_FILE AWS_WEB_IDENTITY_TOKEN_FILE
  AZURE_CONFIG_DIR KUBECONFIG GNUPGHOME GH_CONFIG_DIR`;

/** The user's SSH keys, and the logins to clouds, code hosts and models, as far as they exist. */
export function credentialFiles(): string[] {
  const { home, xdgConfig, cargo } = toolFolders();
  const paths = [
    ...IN_HOME.split(/\s+/).map((name) => join(home, name)),
    ...IN_CONFIG.split(/\s+/).map((name) => join(xdgConfig, name)),
    ...NAMED_BY.split(/\s+/).flatMap((name) => process.env[name]?.split(delimiter) ?? []),
    ...["credentials", "credentials.toml"].map((name) => join(cargo, name)),
    ...PROFILES.split(" ")
      .map((name) => join(home, name))
      .filter(setsSecret),
    join(claudeFolder(), ".credentials.json"),
    userConfigFolder(),
  ];
  return [...new Set(paths.filter((path) => isAbsolute(path) && existsSync(path)).map(realPath))];
}

/** Withholding a variable would be of no use if the line that sets it could be read. */
function setsSecret(profile: string): boolean {
  const assignments = readOrEmpty(profile).matchAll(
    /^\s*(?:export\s+|set\s+(?:-\w+\s+)+)?(\w+)[= ]["']?([^\s"'$`]+)/gm,
  );
  return [...assignments].some(([, name = "", value = ""]) => secretsIn(name, value).length > 0);
}

const OTHER_SECRET_NAMES =
  /PASSWORD$|PASSPHRASE$|TOKEN$|_(PASS|PWD|AUTH|DSN|WEBHOOK(_URL)?)$|(^|_)(DATABASE|DB)_UR[LI]$|^(SSH_AUTH_SOCK|AWS_ACCESS_KEY_ID)$/i;
const URL_WITH_PASSWORD = /:\/\/[^\s/@]*:[^\s/@]+@/;

/** The variables of `env` that sandboxed code does not get. A registry's address is needed even with a login in it. */
export function withheldVariables(env: NodeJS.ProcessEnv, passEnv: string[]): string[] {
  const looksSecret = (name: string, value = ""): boolean =>
    isSecretName(name) ||
    OTHER_SECRET_NAMES.test(name) ||
    (URL_WITH_PASSWORD.test(value) && !isRegistryVariable(name) && !/_proxy$/i.test(name));
  return Object.keys(env).filter((name) => !passEnv.includes(name) && looksSecret(name, env[name]));
}
