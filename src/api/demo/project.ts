import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { git } from "../../system/git/run.ts";
import agent from "./agent.js?raw";

const FILES = {
  "package.json": `${JSON.stringify({ name: "words", type: "module", scripts: { test: "node --test" } }, null, 2)}\n`,
  "scripted-agent.js": agent,
};

export interface DemoProject {
  project: string;
  /** Keeps the demo's key and worktrees in its own folder, and the user's git settings away from it. */
  env: Record<string, string>;
}

/** A git project with one commit, in a new scratch folder. */
export async function makeDemoProject(): Promise<DemoProject> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "rounds-demo-")));
  const project = join(folder, "words");
  const env = {
    XDG_CONFIG_HOME: join(folder, "config"),
    XDG_STATE_HOME: join(folder, "state"),
    GIT_CONFIG_GLOBAL: join(folder, "gitconfig"),
    ROUNDS_WORKSPACE: join(project, "system-agents"),
  };
  writeFileSync(env.GIT_CONFIG_GLOBAL, "[user]\nname = Demo\nemail = demo@example.com\n");
  mkdirSync(project);
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(project, name), text);
  for (const args of [
    ["init", "-b", "main"],
    ["add", "."],
    ["commit", "-m", "Start the project"],
  ])
    await git(project, args, { env });
  return { project, env };
}
