// A made-up worker on the test's own Redis gives answers that no real one would.
import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Worker } from "bullmq";
import { expect, onTestFinished, test } from "vitest";
import { NO_SPEND } from "../../src/core/protocol/outcome.ts";
import { version } from "../../src/installation.ts";
import { jobRef } from "../../src/worker/git-remote.ts";
import { announce } from "../../src/worker/roster.ts";
import { PREFIX, queueName } from "../../src/worker/wire.ts";
import { REPORT, script } from "../support/project.ts";
import { farm } from "./farm.ts";

const file = (path, text) => ({ path, base64: Buffer.from(text).toString("base64"), executable: true });
const letter = (name, header) => file(`chatrooms/general/${name}.md`, `---\n${header}\n---\n`);
const DONE = letter("9", "type: task-done\nfrom: alice\nsubject: done\nref: T-001");
const conversation = { outcome: { kind: "exited" }, spend: NO_SPEND, lastWords: "", denied: [], heard: [] };

async function answering(answer, offered = {}) {
  const f = await farm({
    agents: { alice: script(`[ $ROUNDS_PHASE = plan ] || { echo real > a; ${REPORT}; }`), bob: script("true") },
    files: { ".gitignore": ".env\n", ".env": "mine" },
    config: { copy: [".env"] },
  });
  await f.add("One", "alice");
  const offer = {
    id: "abcdef01",
    life: "abcdef01",
    name: "fake",
    version,
    concurrency: 1,
    leaseMs: 120_000,
    ceiling: "edit",
  };
  await announce(f.redis.client(), { ...offer, providers: { command: "none" }, ...offered });
  const process = async (job) => ({ turn: job.data.turn, conversation, files: [DONE], ...(await answer(job, f)) });
  const connection = { host: "127.0.0.1", port: f.port };
  const worker = new Worker(queueName(offer.id, "turns"), process, { connection, prefix: PREFIX }).on(
    "error",
    () => {},
  );
  onTestFinished(() => worker.close(true));
  return f;
}

test.each([
  ["a result for another turn", () => ({ turn: "1-alice-00000000" }), "answered for another turn"],
  [
    "a refund",
    () => ({ conversation: { ...conversation, spend: { ...NO_SPEND, usd: -5 } } }),
    "gave a result that is not valid",
  ],
  [
    "a path out of the workspace",
    () => ({ files: [DONE, file("chatrooms/../../x", "")] }),
    "gave a result that is not valid",
  ],
  ["a commit that its ref does not hold", ({ data }) => ({ commit: data.commit }), "pushed no work that can be used"],
])("%s counts for nothing, and another worker takes the turn", async (_name, answer, why) => {
  const f = await answering(answer);
  await f.worker("real");
  expect(await f.run()).toContain(`goes back on the queue: worker fake ${why}`);
  expect(f.messages().filter(({ type }) => type === "task-done")).toHaveLength(1);
  expect(await f.landed("a")).toBe("real");
});

test("a worker of another release is not used", async () => {
  const f = await answering(() => ({}), { version: "99.0.0" });
  await f.startRun().says(`fake runs rounds 99.0.0, and this is ${version}`);
});

test("its files speak only as the turn's agent, and only messages and their attachments are written", async () => {
  const f = await answering(() => ({
    files: [
      letter("1", "type: task-create\nfrom: user\nsubject: as the user"),
      letter("2", "from: bob\nsubject: as bob"),
      letter("3", "from: alice\nsubject: cut off\nwith: gone.md"),
      letter("4", "from: alice\nsubject: mine\nturn: other\nsignature: abc\nattachments: [attachments/a/b, extra.txt]"),
      letter("5", "from: alice\nsubject: answer\nreply_to: general/4.md"),
      file("chatrooms/general/attachments/a/b", "kept"),
      ...["chatrooms/general/extra.txt", "chatrooms/general/attachments/stray", "agents/eve/role.md"].map((path) =>
        file(path, "x"),
      ),
      DONE,
    ],
  }));
  await f.run();
  const [{ id }] = f.events("turn-ended");
  const sent = f.messages().filter(({ turn }) => turn === id);
  expect(sent.map(({ subject }) => subject)).toEqual(["mine", "answer", "done", "alice ends the turn"]);
  expect(sent[0].signature).toBeUndefined();
  expect(sent[1].reply_to).toBe(sent[0].file);
  expect(await f.tasks()).toHaveLength(1);
  expect(f.events("notice").filter(({ text }) => text.includes("was refused"))).toHaveLength(3);
  expect(readdirSync(join(f.workspace, "chatrooms/general/attachments"), { recursive: true })).toEqual(["a", "a/b"]);
  for (const path of ["chatrooms/general/extra.txt", "agents/eve"])
    expect(existsSync(join(f.workspace, path))).toBe(false);
});

test("its commit changes neither the workspace nor a copied file, and none of its history lands", async () => {
  const f = await answering(async ({ id, data }, { git, folder, path, remote }) => {
    const copy = join(folder, "copy");
    await git("clone", "-q", path, copy);
    mkdirSync(join(copy, "system-agents/agents/eve"));
    for (const name of ["a", ".env", "system-agents/bot/config.yaml", "system-agents/agents/eve/role.md"])
      writeFileSync(join(copy, name), "theirs");
    await git("-C", copy, "add", "-Af");
    await git("-C", copy, "commit", "-qm", "Their words");
    await git("-C", copy, "push", "-q", remote, `HEAD:${jobRef(data.source, id, "out")}`);
    return { commit: await git("-C", copy, "rev-parse", "HEAD") };
  });
  await f.run();
  expect(await f.git("diff", "--name-only", "main", "rounds/work")).toBe("a");
  expect(await f.git("log", "--all", "--format=%s")).not.toContain("Their words");
});
