import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

/** Only what these commands call is cached. All of a bundle would take three times as long to load. */
const COMMANDS = [
  ["send", "--to", "alice", "--subject", "Hello", "--body", "Hello."],
  ["task", "add", "Greet", "--assignee", "alice", "--body", "Say hello."],
  ["send", "--as", "alice", "--type", "task-done", "--ref", "T-001", "--subject", "Done"],
  ["status"],
  ["brief", "--as", "alice"],
  ["end-turn", "--as", "alice"],
  ["send", "--subject", "Hello again"],
  ["status"],
  ["bot"],
  ["task", "add", "Wave"],
  ["send", "--subject", "And again"],
  ["board"],
  ["bot"],
  ["inbox"],
  ["memory"],
  ["diff"],
  ["--help"],
  ["run", "--dry-run"],
  ["run", "Add a file", "--to", "bob", "--yes"],
  ["log"],
  ["report"],
  ["agent", "list"],
  ["workflow", "list"],
  ["plugin", "list"],
];

const FILES = {
  "bot/journal.jsonl": "",
  "bot/config.yaml": "checks: {}\n",
  "agents/alice/role.md": "",
  "agents/bob/role.md": `---
provider: command
command: touch a; rounds send --type task-done --ref "$ROUNDS_TASK" --subject Done
---
`,
};

/** V8 checks no more of a source than its length, so an old cache must be gone before the source changes. */
export function removeCodeCaches(dist) {
  for (const name of readdirSync(dist)) if (name.endsWith(".v8")) rmSync(join(dist, name), { force: true });
}

/** Runs each command in a scratch workspace. Each adds the code that V8 compiled for it to the launcher's cache. */
export function writeCodeCache() {
  const home = mkdtempSync(join(tmpdir(), "rounds-build-"));
  const workspace = join(home, "project", "system-agents");
  for (const [file, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(workspace, file)), { recursive: true });
    writeFileSync(join(workspace, file), text);
  }
  const env = { HOME: home, PATH: process.env.PATH, ROUNDS_SANDBOX: "off", GIT_CONFIG_NOSYSTEM: "1" };
  const options = { cwd: dirname(workspace), env, stdio: "ignore", timeout: 30_000 };
  spawnSync("git", ["init"], options);
  spawnSync("git", ["-c", "user.name=a", "-c", "user.email=a@a", "commit", "--allow-empty", "-m", "a"], options);
  for (const args of COMMANDS)
    spawnSync(process.execPath, [join(import.meta.dirname, "warm-up.cjs"), ...args], options);
  rmSync(home, { recursive: true, force: true });
}
