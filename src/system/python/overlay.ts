import { existsSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { shellWords } from "../../core/protocol/text/shell-words.ts";
import { ifPossible, listFolder, readFrom, readJson, readOrEmpty } from "../files/files.ts";
import { isInside, realPath } from "../files/folders.ts";
import { linkStats } from "../files/untrusted.ts";
import type { Interpreter } from "./interpreter.ts";

/** The user's checkout, and the worktree that replaces it. */
export interface Redirect {
  from: string;
  to: string;
}

/**
 * Gives an empty virtual environment the packages and commands of the user's, without copying any. What is installed
 * from the checkout, as by `pip install -e`, comes from the worktree instead. New packages go into this one alone.
 */
export function overlay(venv: string, user: Interpreter, redirect: Redirect): void {
  const [version] = listFolder(join(venv, "lib")).map(({ name }) => name);
  const site = join(venv, "lib", version ?? "", "site-packages");
  const lines = user.sites.flatMap((source) => [
    ...installedCopies(source, redirect),
    // A plain path makes Python search the folder without reading its .pth files, which lead into the checkout.
    source,
    ...pathFileLines(source, site, redirect),
  ]);
  // Python reads .pth files in name order. The `~` sorts this one after the environment's own.
  writeFileSync(join(site, "~user-environment.pth"), `${lines.join("\n")}\n`);
  for (const folder of new Set(user.scripts)) addCommands(join(venv, "bin"), folder, user);
}

function redirected({ from, to }: Redirect, path: string): string {
  return isInside(from, realPath(path)) ? join(to, relative(from, realPath(path))) : path;
}

/** Editable installs are a path in a .pth file, or a line there that imports a module with the paths in it. */
function pathFileLines(source: string, site: string, redirect: Redirect): string[] {
  const inCode = (code: string): string =>
    code.replaceAll(/(?<=["'])\/[^"'\n]+(?=["'])/g, (path) =>
      isInside(source, path) ? path : redirected(redirect, path),
    );
  const names = listFolder(source).map(({ name }) => name);
  for (const name of names.filter((name) => /^_.*\.py$/.test(name))) {
    const code = readOrEmpty(join(source, name));
    if (inCode(code) !== code) writeFileSync(join(site, name), inCode(code));
  }
  const files = names.filter((name) => /^[^.].*\.pth$/.test(name)).sort();
  return files
    .flatMap((name) => readOrEmpty(join(source, name)).split(/\r?\n/))
    .filter((line) => line.trim() && !line.startsWith("#"))
    .map((line) => {
      if (/^import[ \t]/.test(line)) return inCode(line);
      const path = resolve(source, line.trimEnd());
      return isInside(source, path) ? path : redirected(redirect, path);
    });
}

/** `pip install .` copied the project as it was then. The worktree's source goes before that copy. */
function installedCopies(source: string, redirect: Redirect): string[] {
  return listFolder(source).flatMap(({ name }) => {
    if (!name.endsWith(".dist-info")) return [];
    const origin = readJson<{ url: string; dir_info?: { editable?: boolean } }>(join(source, name, "direct_url.json"));
    const folder = origin?.dir_info && !origin.dir_info.editable && ifPossible(() => fileURLToPath(origin.url));
    if (!folder || redirected(redirect, folder) === folder) return [];
    return [redirected(redirect, existsSync(join(folder, "src")) ? join(folder, "src") : folder)];
  });
}

/** A command such as `pytest` names the user's Python in its first lines, so it is started with this one instead. */
function addCommands(bin: string, folder: string, user: Interpreter): void {
  for (const { name } of listFolder(folder)) {
    const [original, own] = [join(folder, name), join(bin, name)];
    if (linkStats(own) || /^activate/i.test(name)) continue;
    const start = `${ifPossible(() => readFrom(original, 0, 1024)) ?? ""}`;
    if (
      start.startsWith("#!") &&
      start
        .split("\n", 2)
        .join()
        .includes(`${dirname(user.executable)}/python`)
    )
      writeFileSync(own, `#!/bin/sh\nexec ${shellWords([join(bin, "python"), original])} "$@"\n`, { mode: 0o755 });
    else if (user.isVirtual && dirname(user.executable) === folder) symlinkSync(original, own);
  }
}
