import { mkdirSync, readdirSync, rmSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { planFold } from "../../src/core/board/fold.ts";
import { writeInside } from "../../src/store/journal/outputs.ts";
import { Writer } from "../../src/store/journal/writer.ts";
import { post } from "../../src/store/rooms/rooms.ts";
import { loadSettings } from "../../src/store/settings.ts";
import { openWorkspace } from "../../src/store/workspace.ts";
import { project, script } from "../support/project.ts";

const SECRET = "---\nfrom: user\ntype: task-create\nsubject: kept outside\n---\n";

/** A project, and a folder beside its workspace that nothing may read or change. */
async function guarded() {
  const p = await project({ agents: { alice: script("true") }, files: { "a.txt": "a" } });
  mkdirSync(p.at("outside"));
  writeFileSync(p.at("outside", "secret.md"), SECRET);
  utimesSync(p.at("outside", "secret.md"), 1e9, 1e9);
  const beside = () => readdirSync(p.path, { recursive: true }).filter((file) => !file.startsWith("system-agents/"));
  const before = beside();
  return {
    ...p,
    link(path, target = "") {
      rmSync(join(p.workspace, path), { recursive: true, force: true });
      mkdirSync(dirname(join(p.workspace, path)), { recursive: true });
      symlinkSync(p.at("outside", target), join(p.workspace, path));
    },
    say: (header) => p.write("system-agents/chatrooms/general/2026-01-01_000000_000_alice.md", `---\n${header}\n---\n`),
    async refuses(cause, ...args) {
      const { exitCode, all } = await p.rounds(...args);
      expect([exitCode, all]).toEqual([1, expect.stringMatching(cause)]);
      expect(all).not.toMatch(/kept outside|bug in rounds/);
    },
    untouched: () => expect([beside(), p.read("outside/secret.md")]).toEqual([before, SECRET]),
  };
}

test("a room's or sender's name cannot climb out", async () => {
  const p = await guarded();
  for (const room of ["..", "../../outside", p.at("outside"), "general/../../..", "..\\..\\outside"])
    await p.refuses(/cannot be a room/, "send", room, "--subject", "Hi", "--attach", "a.txt");
  await p.refuses(/Nothing was posted/, "send", "--as", "x/../../../../outside/y", "--subject", "Hi");
  await p.refuses(/no room/, "inbox", "--room", "../../outside");
  const message = { type: "message", from: "x/../../../../outside/y", to: ["all"], subject: "Hi", body: "" };
  expect(() => post(openWorkspace(p.workspace), "general", message)).toThrow("cannot be a name");
  p.untouched();
});

test("an agent's name cannot climb out", async () => {
  const p = await guarded();
  await p.refuses(/cannot be a name/, "agent", "add", "../../outside/eve");
  await p.refuses(/no agent/, "brief", "--as", "../../outside");
  await p.refuses(/./, "end-turn", "--as", "../../outside", "--checkpoint", "Hi");
  p.say("from: ../../outside\ntype: memory\ntopic: checkpoint\nsubject: Hi");
  await p.ok("bot");
  expect(p.events("file-written")).toEqual([]);
  p.untouched();
});

test.each(["../outside/a.md", "agents/../../outside/a.md", "/a.md"])(
  "a journal that names %s writes nothing",
  async (path) => {
    const p = await guarded();
    expect(() => writeInside(openWorkspace(p.workspace), path, "Hi")).toThrow("outside the workspace");
    p.untouched();
  },
);

test("a room that is a link is neither read nor written", async () => {
  const p = await guarded();
  p.link("chatrooms/side");
  await p.refuses(/chatrooms\/side is a link/, "send", "side", "--subject", "Hi");
  await p.refuses(/no room/, "inbox", "--room", "side");
  await p.ok("bot");
  expect(await p.tasks()).toEqual([]);
  p.link("chatrooms");
  await p.refuses(/chatrooms is a link/, "send", "--subject", "Hi");
  p.untouched();
});

test("a message that is a link is refused unread", async () => {
  const p = await guarded();
  p.link("chatrooms/general/2026-01-01_000000_000_user.md", "secret.md");
  expect(await p.ok("bot")).toContain("it is a link");
  expect(await p.tasks()).toEqual([]);
});

test("an agent's folder cannot be a link", async () => {
  const p = await guarded();
  writeFileSync(p.at("outside", "role.md"), "kept outside");
  p.link("agents/eve");
  await p.refuses(/agents\/eve: it is a link/, "status");
});

test("a checkpoint replaces a link, and does not write through it", async () => {
  const p = await guarded();
  p.link("agents/alice/checkpoint.md", "secret.md");
  p.say("from: alice\ntype: memory\ntopic: checkpoint\nsubject: Halfway");
  await p.ok("bot");
  expect(p.read("system-agents/agents/alice/checkpoint.md")).toBe("Halfway\n");
  p.untouched();
});

test("a note behind a link waits, and nothing is recorded after it, until there is a real folder", async () => {
  const p = await guarded();
  p.link("agents/alice/knowhow");
  const workspace = openWorkspace(p.workspace);
  const writer = await Writer.open(workspace, "command");
  const note = { kind: "file-written", path: "agents/alice/knowhow/tip.md", text: "A tip." };
  const fold = planFold(writer.state, loadSettings(workspace).team, [], 0);
  expect(() => writer.fold(fold, [note])).toThrow("agents/alice/knowhow is a link");
  expect(() => writer.commit([{ kind: "run-ended", reason: "failed" }])).toThrow("is a link");
  writer.close();
  p.untouched();

  rmSync(workspace.path("agents/alice/knowhow"));
  await p.ok("bot");
  expect(p.read("system-agents/agents/alice/knowhow/tip.md")).toBe("A tip.");
});

test.each(["../../../outside/secret.md", "/etc/hostname", "~/notes.md"])(
  "the attachment %s is refused",
  async (path) => {
    const p = await guarded();
    p.say(`from: alice\nto: user\nsubject: Look\nattachments: ["${path}"]`);
    expect(await p.ok("bot")).toContain("reaches outside its folder");
  },
);

test("an attachment behind a link is left out, and its sender is told", async () => {
  const p = await guarded();
  p.link("chatrooms/general/attachments/one.md", "secret.md");
  p.link("chatrooms/general/attachments/more");
  p.write("system-agents/chatrooms/general/attachments/real.md", "Real.");
  p.say(
    "from: alice\nto: user\nsubject: Look\nattachments: [attachments/one.md, attachments/more/secret.md, attachments/real.md]",
  );
  await p.ok("bot");
  expect((await p.ok("inbox")).match(/Attached: .*/g)).toEqual(["Attached: chatrooms/general/attachments/real.md"]);
  expect((await p.ok("inbox", "--as", "alice")).match(/is a link/g)).toHaveLength(2);
});

test("an attachment is not copied through a link", async () => {
  const p = await guarded();
  p.link("chatrooms/general/attachments");
  await p.refuses(/attachments is a link/, "send", "--subject", "Look", "--attach", "a.txt");
  p.untouched();
});

test("a briefing takes nothing from behind a link", async () => {
  const p = await guarded();
  p.link("agents/alice/checkpoint.md", "secret.md");
  p.link("memory/MEMORY.md", "secret.md");
  expect(await p.ok("brief", "--as", "alice")).not.toContain("kept outside");
});
