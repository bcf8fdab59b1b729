// The user's `.npmrc` names their registries, and may hold a token that can publish. The sandbox gets a copy without it.
import { join } from "node:path";
import { readOrEmpty } from "../files/files.ts";
import { realPath } from "../files/folders.ts";
import { toolFolders } from "./tool-folders.ts";

/** One that refers to a variable, as `${NPM_TOKEN}` does, is no secret itself. */
const LOGIN = /^.*\b(_authToken|_auth|_password)\s*=(?!\s*"?\$\{).*/gim;

export interface NpmLogin {
  file: string;
  /** The file's text, less its logins. */
  settings: string;
}

/** Undefined if the user's `.npmrc` holds no login. */
export function npmLogin(): NpmLogin | undefined {
  const { npm_config_userconfig, NPM_CONFIG_USERCONFIG } = process.env;
  const file = npm_config_userconfig ?? NPM_CONFIG_USERCONFIG ?? join(toolFolders().home, ".npmrc");
  const text = readOrEmpty(file);
  const settings = text.replace(LOGIN, "");
  return settings === text ? undefined : { file: realPath(file), settings };
}
