import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { project } from "../../test/support/project.ts";
import { runOnce } from "./timing.ts";
import { taskMessage } from "./workspace.ts";

const require = createRequire(join(import.meta.dirname, "../package.json"));
const manifest = require.resolve("backlog.md/package.json");

export const backlogVersion: string = JSON.parse(readFileSync(manifest, "utf8")).version;

/** Its native program, without the Node script that npm puts in front of it. */
export const backlog = (...args: string[]): string[] => [
  require(join(dirname(manifest), "resolveBinary.cjs")).resolveBinaryPath(),
  ...args,
];

/** A Backlog.md project with the same tasks as `sizedProject`. It has no git, which is its fastest set-up. */
export async function backlogProject(tasks: number) {
  const p = await project({ init: false });
  runOnce(p, backlog("init", "bench", "--defaults", "--no-git", "--integration-mode", "none"));
  mkdirSync(p.at("backlog", "tasks"), { recursive: true });
  for (let n = 1; n <= tasks; n++) {
    const { subject, assignee, body } = taskMessage(n);
    const header = [
      `id: TASK-${n}`,
      `title: ${subject}`,
      "status: To Do",
      `assignee: [${assignee}]`,
      "created_date: '2026-01-01 09:00'",
      "labels: []",
      "dependencies: []",
      `ordinal: ${n * 1000}`,
    ];
    const text = `---\n${header.join("\n")}\n---\n\n## Description\n\n${body}\n`;
    writeFileSync(p.at("backlog", "tasks", `task-${n} - ${subject.replaceAll(" ", "-")}.md`), text);
  }
  // A long list of its is sometimes cut short in a pipe, so the last task is asked for by itself.
  const last = runOnce(p, backlog("task", "view", String(tasks), "--plain")).stdout;
  if (!last.includes(taskMessage(tasks).subject)) throw new Error("Backlog.md does not read the tasks made for it.");
  return p;
}
