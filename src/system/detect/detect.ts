import { existsSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { shellWords } from "../../core/protocol/text/shell-words.ts";
import { cargo } from "./cargo.ts";
import { type Ecosystem, Folder, type Toolchain } from "./folder.ts";
import { go } from "./go.ts";
import { make } from "./make.ts";
import { node } from "./node.ts";
import { projectFiles } from "./project-files.ts";
import { python } from "./python.ts";

export interface Detected {
  /** Shell lines by check name, to run in the folder that was looked at. The main tests are `test`. */
  checks: Record<string, string>;
  /** The shell line that prepares a fresh worktree. */
  setup?: string;
  /** Local settings that git ignores, so that a worktree would lack them. */
  copy: string[];
  /** The package managers and build tools in use. */
  tools: string[];
  /** Manifests that could not be parsed. */
  unreadable: string[];
}

type Package = Toolchain & { /** From the project; empty at its top. */ at: string };

const ECOSYSTEMS = [node, python, cargo, go];

/** Folders whose manifests are not the project's own packages. */
const NOT_PACKAGES =
  /(^|\/)(\.[^/]*|_[^/]*|examples?|samples?|demos?|docs?|website|tests?|e2e|fixtures?|testdata|templates?|vendor|third[-_]party|bench(marks?)?|fuzz|scripts|tools|system-agents|agent-system)(\/|$)/;
/** The local env files to copy. Production ones are never included. */
const LOCAL_SETTINGS = [
  ".env",
  ".env.local",
  ".env.development",
  ".env.development.local",
  ".env.test",
  ".env.test.local",
];

/** How the project in this folder is set up and checked, from its files alone. Nothing of the project's is run. */
export async function detectProject(path: string): Promise<Detected> {
  const unreadable = new Set<string>();
  const top = new Folder(path, await projectFiles(path), (file) => unreadable.add(relative(path, file)));
  const packages = ECOSYSTEMS.flatMap((ecosystem) => packagesOf(top, ecosystem));
  // A Makefile usually wraps another toolchain, so it is used only if none of those has tests.
  if (!packages.some(({ checks }) => checks.test)) packages.push(...packagesOf(top, make));
  packages.sort((a, b) => a.at.localeCompare(b.at));

  const setups = packages.flatMap(({ at, setup }) => (setup ? [inFolder(at, setup)] : []));
  const folders = new Set(["", ...packages.map(({ at }) => at), ...manifestFolders(top, node)]);
  const local = [...folders].flatMap((at) => LOCAL_SETTINGS.map((name) => join(at, name)));
  return {
    checks: namedChecks(packages),
    setup:
      setups.map((line) => (setups.length > 1 && line.startsWith("cd ") ? `(${line})` : line)).join(" && ") ||
      undefined,
    copy: local.filter((file) => existsSync(join(path, file)) && !top.has(file)),
    tools: [...new Set(packages.map(({ tool }) => tool))],
    unreadable: [...unreadable],
  };
}

/** False if `detectProject` would find no tests in a folder with these files, whatever is in them. */
export const mayHaveTests = (files: string[]): boolean =>
  [...ECOSYSTEMS, make].some(({ manifests, clues }) =>
    files.some((file) => manifests.includes(basename(file)) || clues?.test(file)),
  );

export const isPackageFolder = (path: string): boolean =>
  ECOSYSTEMS.some(({ manifests }) => manifests.some((file) => existsSync(join(path, file))));

/** The top's own package. Unless that tests everything, also those one or two folders down. */
function packagesOf(top: Folder, ecosystem: Ecosystem): Package[] {
  const own = ecosystem.detect(top);
  const found: Package[] = own ? [{ ...own, at: "" }] : [];
  if (own?.coversSubfolders || own?.checks.test) return found;
  for (const at of manifestFolders(top, ecosystem)) {
    if (found.some((other) => other.at && at.startsWith(`${other.at}/`))) continue;
    const toolchain = ecosystem.detect(top.subfolder(at));
    if (toolchain) found.push({ ...toolchain, at });
  }
  return found;
}

function manifestFolders({ files }: Folder, { manifests }: Ecosystem): string[] {
  const folders = files.filter((file) => manifests.includes(basename(file))).map(dirname);
  return [...new Set(folders)].filter((at) => at.split("/").length <= 2 && !NOT_PACKAGES.test(at)).sort();
}

/** `test` for the first package's tests, and `test-web` or `test-cargo` for another's. */
function namedChecks(packages: Package[]): Detected["checks"] {
  const named: Detected["checks"] = {};
  for (const { at, tool, checks } of packages) {
    for (const [job, line] of Object.entries(checks)) {
      const folder = at
        .toLowerCase()
        .replaceAll(/[^a-z0-9]+/g, "-")
        .replace(/^-|-$/g, "");
      const names = [job, `${job}-${folder || tool}`, `${job}-${folder}-${tool}`];
      const name = names.find((name) => !named[name]) ?? `${job}-${Object.keys(named).length}`;
      // Only the environment at the project's top is on a check's PATH by itself.
      const venv = at && tool === "pip" ? 'PATH="$PWD/.venv/bin:$PATH" ' : "";
      if (line) named[name] = inFolder(at, `${venv}${line}`);
    }
  }
  return named;
}

const inFolder = (at: string, line: string): string =>
  at ? `cd ${shellWords([at.startsWith("-") ? `./${at}` : at])} && ${line}` : line;
