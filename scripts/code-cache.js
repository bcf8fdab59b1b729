import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Only what these commands call is cached. All of the bundle would take three times as long to load. */
const EVERYDAY = [
  ["send", "--to", "alice", "--subject", "Hello", "--body", "Hello."],
  ["task", "add", "Greet", "--assignee", "alice", "--body", "Say hello."],
  ["send", "--as", "alice", "--type", "task-done", "--ref", "T-001", "--subject", "Done"],
  ["status"],
  ["brief", "--as", "alice"],
  ["bot"],
  ["board"],
  ["diff"],
];

/** V8 checks no more of a source than its length, so an old cache must be gone before the source changes. */
export function removeCodeCaches(dist) {
  for (const name of readdirSync(dist)) if (name.endsWith(".v8")) rmSync(join(dist, name), { force: true });
}

/** Runs each command in a scratch workspace. Each adds the code that V8 compiled for it to the launcher's cache. */
export function writeCodeCache() {
  const home = mkdtempSync(join(tmpdir(), "rounds-build-"));
  const workspace = join(home, "system-agents");
  for (const folder of ["bot", "agents/alice"]) mkdirSync(join(workspace, folder), { recursive: true });
  for (const file of ["bot/journal.jsonl", "agents/alice/role.md"]) writeFileSync(join(workspace, file), "");
  const options = { cwd: home, env: { HOME: home, ROUNDS_WORKSPACE: workspace }, stdio: "ignore", timeout: 30_000 };
  for (const args of EVERYDAY)
    spawnSync(process.execPath, [join(import.meta.dirname, "warm-up.cjs"), ...args], options);
  rmSync(home, { recursive: true, force: true });
}
