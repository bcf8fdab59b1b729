import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { packageRoot } from "../../../installation.ts";
import { listFolder } from "../../files/files.ts";
import { linkStats, statsIn } from "../../files/untrusted.ts";
import { copyFiles } from "../copy-files.ts";
import { literal } from "../paths.ts";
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
  const { placed = {} } = record;
  const isDue = (file: string): boolean =>
    statsIn(top, file) ? placed[file] === contentOf(top, file) && placed[file] !== contentOf(repo.top, file) : true;
  const due = paths.flatMap((path) => filesAt(repo.top, path)).filter(isDue);
  if (due.length === 0) return;
  // A tracked file that the worktree lacks was deleted there.
  const tracked = new Set(items(await git(repo.top, ["ls-files", "-z", "--", ...paths.map(literal)])));
  const files = due.filter((file) => !tracked.has(file));
  if (files.length === 0) return;
  // Record them before copying, so that a crash cannot leave a copy that counts as work.
  updateWorktree(top, {
    placed: { ...placed, ...Object.fromEntries(files.map((file) => [file, contentOf(repo.top, file)])) },
  });
  copyFiles(repo, top, files, { always: true });
}

function filesAt(top: string, path: string): string[] {
  const stats = linkStats(join(top, path));
  if (!stats?.isDirectory()) return stats ? [path] : [];
  // The skills that `rounds init` installs are for people's own sessions. In a turn they would compete with its tools.
  const isOurs = basename(dirname(path)) === "skills" && existsSync(join(packageRoot, "skills", basename(path)));
  if (isOurs || /^(node_modules|\.git|\.venv)$/.test(basename(path))) return [];
  return listFolder(join(top, path)).flatMap(({ name }) => filesAt(top, join(path, name)));
}
