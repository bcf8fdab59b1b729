// The real test runners, for the tests that read their results. One that this machine lacks is skipped.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, realpathSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

const tests = join(import.meta.dirname, "..");
const PACKAGES = {
  vitest: join(tests, "../node_modules/vitest"),
  jest: join(tests, "runners/node_modules/jest"),
  mocha: join(tests, "runners/node_modules/mocha"),
  ava: join(tests, "runners/node_modules/ava"),
};
const BINS = { vitest: "vitest.mjs", jest: "bin/jest.js", mocha: "bin/mocha.js", ava: "entrypoints/cli.mjs" };

function output(file, ...args) {
  try {
    return execFileSync(file, args, { encoding: "utf8", stdio: ["ignore", "pipe", "ignore"] }).trim();
  } catch {
    return undefined;
  }
}

// rustup's `cargo` needs the real home folder, so the toolchain's own is used.
const rustRoot = output("rustc", "--print", "sysroot");
const goRoot = output("go", "env", "GOROOT");

export function hasRunner(name) {
  if (name in PACKAGES) return existsSync(PACKAGES[name]);
  if (name === "pytest") return output("/usr/bin/python3", "-c", "import pytest") !== undefined;
  return { go: !!goRoot, cargo: !!rustRoot }[name] ?? true;
}

/** `env`, with the toolchains on its PATH and kept off the network. */
export const withToolchains = (env) => ({
  ...env,
  PATH: [env.PATH, ...[rustRoot, goRoot].flatMap((root) => (root ? join(root, "bin") : []))].join(":"),
  GOCACHE: output("go", "env", "GOCACHE") ?? join(tmpdir(), "go-cache"),
  GOPROXY: "off",
  GOTOOLCHAIN: "local",
  CARGO_NET_OFFLINE: "true",
});

/** Installs one of the Node runners in a project, by linking the pinned copy. */
export function installRunner(folder, name) {
  if (!(name in PACKAGES)) return;
  const bin = join(folder, "node_modules/.bin", name);
  mkdirSync(dirname(bin), { recursive: true });
  symlinkSync(realpathSync(PACKAGES[name]), join(folder, "node_modules", name));
  symlinkSync(`../${name}/${BINS[name]}`, bin);
}

export const manifest = (test, more = {}) =>
  `${JSON.stringify({ name: "sample", scripts: { test }, ...more }, null, 2)}\n`;
