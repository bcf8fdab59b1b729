import { execFileSync } from "node:child_process";
import { cpSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "vitest";
import { project, REPORT } from "../support/project.ts";

export const ROOT = join(import.meta.dirname, "../..");

/** How npm reaches its registry on this machine, and its cache. Nothing else of the user's settings is passed on. */
const npmSettings = Object.fromEntries(
  ["registry", "cafile", "cache", "proxy", "https-proxy", "noproxy"].flatMap((key) => {
    const value = execFileSync("npm", ["config", "get", key], { encoding: "utf8" }).trim();
    return value && value !== "null" ? [[`npm_config_${key.replace("-", "_")}`, value]] : [];
  }),
);

/** A scratch home and project with no `rounds` in reach, and a git repository of this checkout's files. */
export async function newMachine() {
  const p = await project({ init: false, git: true, env: { ...npmSettings, npm_config_prefer_offline: "true" } });
  rmSync(join(p.home, "bin", "rounds"));
  const checkout = join(p.folder, "rounds checkout");
  const listed = execFileSync("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], { cwd: ROOT });
  for (const file of listed.toString().split("\0").filter(Boolean))
    if (existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(checkout, file));
  for (const args of [
    ["init", "-qb", "main"],
    ["add", "-A"],
    ["commit", "-qm", "Release"],
    ["tag", "v1"],
  ])
    await p.git("-C", checkout, ...args);
  const run = async (file, args, options = {}) => {
    const { exitCode, all } = await p.exec(file, args, options);
    expect(exitCode, all).toBe(0);
    return all;
  };
  return { p, checkout, url: pathToFileURL(checkout).href, run };
}

/** Runs the demo and a round with an installed `rounds`, and lands the work, in a project that has a workspace. */
export async function tryOut({ p, checkout, run }, rounds) {
  rmSync(checkout, { recursive: true });
  expect(await run(rounds, ["demo"])).toContain("The project is in");
  await run(rounds, ["agent", "add", "alice", "--command", `echo hello > hello.txt; ${REPORT}`]);
  await run(rounds, ["task", "add", "Greet", "--assignee", "alice"]);
  await run(rounds, ["run"]);
  expect(JSON.parse(await run(rounds, ["board", "--json"])).tasks).toMatchObject([{ status: "done" }]);
  expect(existsSync(p.at("hello.txt"))).toBe(false);
  await run(rounds, ["land", "--yes"]);
  expect(p.read("hello.txt")).toBe("hello\n");
}
