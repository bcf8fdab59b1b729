// The settings of npm, pnpm, Yarn and Bun name the user's registries, and may hold a token that can publish. Sandboxed
// code needs the first and must not get the second.
import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { readOrEmpty } from "../files/files.ts";
import { realPath } from "../files/folders.ts";
import { npmrcPath, toolFolders } from "./tool-folders.ts";

/** A login in INI, YAML or TOML, with its value as the first group. A variable, such as `${NPM_TOKEN}`, is no secret. */
export const LOGIN =
  /\b(?:(?:_authToken|_auth|_password|npmAuthToken|npmAuthIdent)["']?[=: \t]+["']?|(?:token|password) *= *["'])([^\s"'$=:][^\s"']*)/;

export interface RegistryLogin {
  file: string;
  /** Whether the sandbox can show the file with a dummy for each login. */
  maskable: boolean;
  /** False if its tool would crash without the file, as Yarn does, or would turn to the public registry. */
  hideable: boolean;
}

/** The user's settings files that hold a login. */
export function registryLogins(): RegistryLogin[] {
  const { home, xdgConfig, pnpm } = toolFolders();
  const hideable = [npmrcPath(), join(pnpm, "auth.ini")];
  const others = [
    ...[".npmrc", ".yarnrc", ".yarnrc.yml", ".bunfig.toml"].map((name) => join(home, name)),
    ...[join(xdgConfig, ".bunfig.toml"), join(pnpm, "rc")],
  ];
  return [...new Set([...hideable, ...others])]
    .filter((path) => LOGIN.test(readOrEmpty(path)))
    .map((path) => ({ file: realPath(path), maskable: canBeMasked(path), hideable: hideable.includes(path) }));
}

export const maskedFiles = (logins: RegistryLogin[]): string[] =>
  logins.filter(({ maskable }) => maskable).map(({ file }) => file);

/** The sandbox masks a file by mounting a copy over it, which macOS cannot do. It skips a file that is not UTF-8. */
const canBeMasked = (path: string): boolean => process.platform === "linux" && isUtf8(readFileSync(path));

/** The user's `.npmrc` less its logins. A registry that needs no login may still refuse a dummy. */
export const npmrcWithoutLogins = (): string =>
  readOrEmpty(npmrcPath())
    .split("\n")
    .filter((line) => !LOGIN.test(line))
    .join("\n");
