import * as z from "zod/mini";
import type { Ecosystem, Folder, Toolchain } from "./folder.ts";

type Manager = "npm" | "pnpm" | "yarn" | "bun";

const LOCKFILES: Record<string, Manager> = {
  "pnpm-lock.yaml": "pnpm",
  "yarn.lock": "yarn",
  "bun.lock": "bun",
  "bun.lockb": "bun",
  "package-lock.json": "npm",
  "npm-shrinkwrap.json": "npm",
};

const names = z.optional(z.record(z.string(), z.unknown()));
const manifestSchema = z.object({
  scripts: names,
  dependencies: names,
  devDependencies: names,
  optionalDependencies: names,
  workspaces: z.optional(z.unknown()),
  packageManager: z.optional(z.string()),
});
type Manifest = z.infer<typeof manifestSchema>;

/** npm, pnpm, Yarn and Bun. */
export const node: Ecosystem = {
  manifests: ["package.json"],
  detect(folder) {
    const manifest = manifestIn(folder, "package.json");
    if (!manifest) return undefined;
    const install = installOf(folder, manifest);
    const { tool, modernYarn } = install;
    const coversSubfolders = !!manifest.workspaces || /^packages:/m.test(folder.text("pnpm-workspace.yaml"));
    const { dependencies, devDependencies, optionalDependencies } = manifest;
    const needsPackages = Object.keys({ ...dependencies, ...devDependencies, ...optionalDependencies }).length > 0;

    const checks = checksOf(tool, manifest);
    if (!checks.test && coversSubfolders && membersHaveTests(folder)) checks.test = testAll(tool, modernYarn);
    if (!checks.test && tool === "bun" && folder.files.some((file) => /[._](test|spec)\.[jt]sx?$/.test(file)))
      checks.test = "bun test";
    const setup = needsPackages || coversSubfolders || install.up ? installCommand(install) : undefined;
    return { tool, setup, checks, coversSubfolders };
  },
};

const manifestIn = (folder: Folder, file: string): Manifest | undefined =>
  folder.read(file, (text) => manifestSchema.parse(JSON.parse(text)));

interface Install {
  tool: Manager;
  locked: boolean;
  modernYarn: boolean;
  /** The relative path to the root of the monorepo that this package is a member of. */
  up?: string;
}

function installOf(folder: Folder, manifest: Manifest): Install {
  const own = Object.keys(LOCKFILES).filter((file) => folder.has(file));
  const root = own.length === 0 ? monorepoAbove(folder) : undefined;
  const declared = (root?.manifest ?? manifest).packageManager ?? "";
  const locks = root ? [root.file] : own;
  const named = Object.values(LOCKFILES).find((tool) => declared.startsWith(`${tool}@`));
  const tool = named ?? LOCKFILES[locks[0] ?? ""] ?? (folder.has("pnpm-workspace.yaml") ? "pnpm" : "npm");
  const modernYarn =
    /^yarn@(?!1\.)/.test(declared) || /^__metadata:/m.test(folder.text(`${root?.up ?? "."}/yarn.lock`));
  return { tool, locked: locks.some((file) => LOCKFILES[file] === tool), modernYarn, up: root?.up };
}

function monorepoAbove(folder: Folder): { up: string; file: string; manifest?: Manifest } | undefined {
  const root = folder.above(Object.keys(LOCKFILES));
  if (!root) return undefined;
  const manifest = manifestIn(folder, `${root.up}/package.json`);
  return manifest?.workspaces || folder.text(`${root.up}/pnpm-workspace.yaml`) ? { ...root, manifest } : undefined;
}

/** The install must not write a lockfile: if the project has none, it would show up as an agent's work. */
function installCommand({ tool, locked, modernYarn, up }: Install): string {
  const [withLock, without] = {
    npm: ["npm ci", "npm install --no-package-lock"],
    pnpm: ["pnpm install --frozen-lockfile", "pnpm install --no-lockfile"],
    yarn: modernYarn
      ? ["yarn install --immutable", "yarn install --no-immutable"]
      : ["yarn install --frozen-lockfile", "yarn install --no-lockfile"],
    bun: ["bun install --frozen-lockfile", "bun install --no-save"],
  }[tool];
  return `${up ? `cd ${up} && ` : ""}${locked ? withLock : without}`;
}

function checksOf(tool: Manager, { scripts = {} }: Manifest): Toolchain["checks"] {
  const test = hasTests(scripts) ? ["pretest", "test", "posttest"].map((name) => scripts[name] ?? "").join(" ") : "";
  // Skip scripts that rewrite files or never exit, and those that the tests already run.
  const run = (...candidates: string[]): string | undefined => {
    const name = candidates.find((name) => typeof scripts[name] === "string");
    const line = String(scripts[name ?? ""]);
    if (!name || /--(fix|write|watch)\b/.test(line) || test.includes(name) || test.includes(line)) return undefined;
    return `${tool} run ${name}`;
  };
  return {
    // `bun test` is Bun's own runner, and not the script.
    test: test ? `${tool} ${tool === "bun" ? "run " : ""}test` : undefined,
    lint: run("lint"),
    typecheck: run("typecheck", "type-check", "check-types"),
    build: test ? undefined : run("build"),
  };
}

/** `npm init` writes a test script that only fails. */
const hasTests = (scripts: Manifest["scripts"]): boolean =>
  !!scripts?.test && !String(scripts.test).includes("no test specified");

const membersHaveTests = (folder: Folder): boolean =>
  folder.files.some(
    (file) => /^([^/]+\/){1,3}package\.json$/.test(file) && hasTests(manifestIn(folder, file)?.scripts),
  );

const testAll = (tool: Manager, modernYarn: boolean): string =>
  ({
    npm: "npm test --workspaces --if-present",
    pnpm: "pnpm --recursive --if-present run test",
    // Yarn 1 fails on a package that lacks the script. npm reads the same list of workspaces.
    yarn: modernYarn ? "yarn workspaces foreach --all run test" : "npm test --workspaces --if-present",
    bun: "bun run --filter '*' test",
  })[tool];
