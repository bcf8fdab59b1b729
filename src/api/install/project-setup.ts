import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { readBytes } from "../../system/files/files.ts";
import type { Hashes } from "./changes.ts";

export interface ProjectSetup {
  /** The command that runs all of the project's tests. */
  test?: string;
  /** Its test, lint and build commands. */
  commands: string[];
  /** From its Claude Code set-up. */
  allow: string[];
  uses: string[];
  /** Files that could not be understood. */
  unreadable: string[];
}

const JOBS = ["test", "lint", "build"] as const;
type Jobs = Partial<Record<(typeof JOBS)[number], string>>;

const names = z.optional(z.record(z.string(), z.unknown()));
const packageSchema = z.object({ scripts: names, packageManager: z.optional(z.string()) });
const settingsSchema = z.object({ permissions: z.optional(z.object({ allow: z.optional(z.array(z.string())) })) });

/** What the project already says about how it is tested and what Claude Code may do in it. Runs nothing. */
export function detectSetup(project: string, ourSkills: Hashes): ProjectSetup {
  const unreadable: string[] = [];
  const text = (path: string) => new TextDecoder().decode(readBytes(join(project, path)));
  const json = <T>(path: string, schema: z.ZodMiniType<T>): T | undefined => {
    try {
      return schema.parse(JSON.parse(text(path) || "{}"));
    } catch {
      unreadable.push(path);
      return undefined;
    }
  };
  const has = (path: string) => existsSync(join(project, path));

  const usesPytest = has("pytest.ini") || has("conftest.py") || has("tests/conftest.py");
  const pythonFiles = ["pyproject.toml", "setup.cfg", "tox.ini", "requirements.txt", "requirements-dev.txt"];
  const tools: Jobs[] = [
    nodeJobs(json("package.json", packageSchema) ?? {}, has),
    has("Cargo.toml") ? { test: "cargo test", lint: "cargo clippy", build: "cargo build" } : {},
    has("go.mod") ? { test: "go test ./...", lint: "go vet ./...", build: "go build ./..." } : {},
    usesPytest || pythonFiles.some((file) => /\bpytest\b/.test(text(file))) ? { test: "pytest" } : {},
    makeJobs(text("Makefile") || text("makefile") || text("GNUmakefile")),
  ];

  const skills = has(".claude/skills") ? readdirSync(join(project, ".claude/skills")) : [];
  const ownSkills = skills.map((name) => `.claude/skills/${name}/SKILL.md`).filter((s) => has(s) && !ourSkills[s]);
  const servers = Object.keys(json(".mcp.json", z.object({ mcpServers: names }))?.mcpServers ?? {});
  return {
    test: tools.find((jobs) => jobs.test)?.test,
    commands: tools.flatMap((jobs) => Object.values(jobs)),
    // Not settings.local.json: its rules are one person's and may hold tokens, and the config is committed.
    allow: json(".claude/settings.json", settingsSchema)?.permissions?.allow ?? [],
    uses: [
      ...(ownSkills.length > 0 ? ["skills"] : []),
      ...servers.filter((s) => s !== "rounds").map((s) => `mcp:${s}`),
    ],
    unreadable,
  };
}

function nodeJobs(
  { scripts = {}, packageManager }: z.infer<typeof packageSchema>,
  has: (path: string) => boolean,
): Jobs {
  const locked = has("pnpm-lock.yaml") ? "pnpm" : has("yarn.lock") ? "yarn" : "npm";
  const tool = packageManager?.match(/^(npm|pnpm|yarn)@/)?.[1] ?? locked;
  // `npm init` writes a test script that only fails.
  const jobs = JOBS.filter((job) => scripts[job] && !String(scripts[job]).includes("no test specified"));
  return Object.fromEntries(jobs.map((job) => [job, job === "test" ? `${tool} test` : `${tool} run ${job}`]));
}

function makeJobs(makefile: string): Jobs {
  const jobs = JOBS.filter((job) => new RegExp(`^${job}\\s*:(?!=)`, "m").test(makefile));
  return Object.fromEntries(jobs.map((job) => [job, `make ${job}`]));
}
