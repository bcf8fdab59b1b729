// A workspace with a fold waiting that writes every kind of file, and a way to tell what came of it.
import { cpSync, readdirSync, readFileSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { project, script } from "./project.ts";

export async function pendingFold(tasks = 3) {
  const p = await project({ agents: { alice: script("true"), bob: script("true") } });
  let sent = 0;
  const say = (room, from, header, body = "") => {
    const stamp = new Date(Date.UTC(2026, 0, 1) + ++sent * 1000).toISOString();
    const file = `system-agents/chatrooms/${room}/${stamp.slice(0, 10)}_${stamp.slice(11, 19).replaceAll(":", "")}_${from}.md`;
    p.write(file, `---\nfrom: ${from}\n${header}\n---\n${body}\n`);
    utimesSync(p.at(file), 1e9, 1e9);
  };
  const titles = Array.from({ length: 60 }, (_, n) => `  - title: Old ${n}`);
  say("general", "user", `type: task-create\nsubject: Old\nassignee: alice\ntasks:\n${titles.join("\n")}`);
  await p.ok("bot");

  for (let n = 1; n <= 55; n++) say("general", "alice", `type: task-done\nref: T-${n}\nsubject: Done`);
  for (let n = 1; n <= tasks; n++) say(n % 2 ? "general" : "alice-bob", "bob", `type: task-create\nsubject: New ${n}`);
  say("alice-bob", "bob", "type: task-claim\nref: T-9999\nsubject: Mine");
  say("general", "alice", "type: memory\ntopic: checkpoint\nsubject: Halfway", "The parser is done.");

  const saved = join(p.folder, "saved");
  cpSync(p.workspace, saved, { recursive: true, preserveTimestamps: true });
  const filesIn = (folder) => readdirSync(join(p.workspace, folder), { recursive: true }).sort();
  const texts = (folder, pattern) =>
    filesIn(folder)
      .filter((file) => pattern.test(file))
      .map((file) =>
        readFileSync(join(p.workspace, folder, file), "utf8").replace(/^(?:time:|last_updated:|#).*\n/gm, ""),
      );

  return {
    ...p,
    /** Puts the workspace back as it was before the fold. */
    reset() {
      for (const folder of [".local", "bot", "tasks", "agents/alice"]) {
        rmSync(join(p.workspace, folder), { recursive: true });
        cpSync(join(saved, folder), join(p.workspace, folder), { recursive: true });
      }
      const before = new Set(readdirSync(join(saved, "chatrooms"), { recursive: true }));
      for (const file of filesIn("chatrooms")) if (!before.has(file)) rmSync(join(p.workspace, "chatrooms", file));
    },
    /** All that the fold leaves, but for the time at which it ran. */
    outcome: () => ({
      board: texts("tasks", /^board.*\.yaml$/),
      archive: texts("tasks", /^archive\/.*\.yaml$/),
      receipts: texts("chatrooms", /_bot\.md$/),
      checkpoint: texts("agents", /^alice\/checkpoint\.md$/),
      folded: p.events("message-folded").map(({ file }) => file),
      created: p.events("task-created").map(({ task }) => `${task.id} ${task.title}`),
      mirrored: p.read("system-agents/.local/journal.jsonl") === p.read("system-agents/bot/journal.jsonl"),
    }),
  };
}
