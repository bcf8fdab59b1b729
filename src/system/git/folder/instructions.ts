import { existsSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "../../../installation.ts";
import { statsIn } from "../../files/untrusted.ts";
import { copyFiles } from "../copy-files.ts";
import { excluding, literal } from "../paths.ts";
import { updateWorktree, type WorktreeRecord } from "../places.ts";
import type { Repo } from "../repo.ts";
import { git, items } from "../run.ts";
import { contentOf } from "./not-work.ts";

/** What the agent CLIs read from a project, and people often keep out of git. */
const INSTRUCTIONS = `CLAUDE.md CLAUDE.local.md AGENTS.md AGENTS.override.md GEMINI.md .mcp.json .claude/CLAUDE.md
  .claude/settings.json .claude/settings.local.json .claude/rules .claude/skills .claude/commands .claude/agents
  .claude/hooks .agents/skills .github/copilot-instructions.md`.split(/\s+/);

/** Gives an agent the instructions that it would have in the user's checkout. They are committed only if it edits them. */
export async function copyInstructions(repo: Repo, top: string, record: WorktreeRecord): Promise<void> {
  const folders = [...new Set(["", repo.prefix])];
  const paths = folders.flatMap((folder) => INSTRUCTIONS.map((name) => join(folder, name)));
  const present = paths.filter((path) => existsSync(join(repo.top, path))).map(literal);
  if (present.length === 0) return;
  const untracked = items(
    await git(repo.top, ["ls-files", "--others", "-z", "--", ...present, ...excluding(repo.leftOut)]),
  );
  const { placed = {} } = record;
  const isOurs = (file: string): boolean => !statsIn(top, file) || placed[file] === contentOf(top, file);
  const files = untracked.filter((file) => !file.endsWith("/") && !isSkillOfRounds(file) && isOurs(file));
  if (files.length === 0) return;
  // Recorded first, so that a copy is never taken for work.
  updateWorktree(top, {
    placed: { ...placed, ...Object.fromEntries(files.map((file) => [file, contentOf(repo.top, file)])) },
  });
  copyFiles(repo, top, files, { always: true });
}

/** The skills that `rounds init` installs are for people's own sessions. In a turn they would only cost tokens. */
function isSkillOfRounds(file: string): boolean {
  const name = /\.(?:claude|agents)\/skills\/([^/]+)\//.exec(file)?.[1];
  return !!name && existsSync(join(packageRoot, "skills", name));
}
