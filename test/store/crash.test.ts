import { join } from "node:path";
import { expect, test } from "vitest";
import { pendingFold } from "../support/pending-fold.ts";
import { project, ROUNDS } from "../support/project.ts";
import { STRIDE } from "../support/sweep.ts";

const PRELOAD = join(import.meta.dirname, "../support/break-write.cjs");

const broken = (p, how, at, ...args) =>
  p.exec(process.execPath, ["--require", PRELOAD, ROUNDS, ...args], { env: { BREAK_WITH: how, BREAK_AT: String(at) } });

/** Breaks the fold at one write after another, until it gets through. */
async function atEveryWrite(how, check) {
  const p = await pendingFold();
  await p.ok("bot");
  const wanted = p.outcome();
  expect(wanted).toMatchObject({ mirrored: true, checkpoint: ["The parser is done.\n"] });
  expect([wanted.board.length, wanted.archive.length, wanted.receipts.length, wanted.created.length]).toEqual([
    1, 1, 3, 63,
  ]);

  for (let at = 1; ; at += STRIDE) {
    p.reset();
    const result = await broken(p, how, at, "bot");
    if (!result.stderr.includes("broke")) return expect(at).toBeGreaterThan(25);
    await check(result, p, at);
    await p.ok("bot");
    expect(p.outcome(), `broken at write ${at}`).toEqual(wanted);
  }
}

test("a fold killed at any write comes out the same when run again", { timeout: 600_000 }, () =>
  atEveryWrite("kill", async ({ signal }, p, at) => {
    expect(signal).toBe("SIGKILL");
    // The recovery is killed too, at a write that differs from one time to the next.
    await broken(p, "kill", 6 + (at % 23), "bot");
  }),
);

test("a disk that fills at any write of a fold is named, and loses nothing", { timeout: 600_000 }, () =>
  atEveryWrite("full", ({ exitCode, stderr }) => {
    // Only a cache may go unwritten without a word.
    if (exitCode === 0) expect(stderr).toBe("broke");
    else expect([exitCode, stderr]).toEqual([1, expect.stringMatching(/^broke\nThe disk is full\. [^\n]*$/)]);
  }),
);

test.each(["kill", "full"])("a send that is broken (%s) leaves its whole message or none", async (how) => {
  const p = await project();
  await p.ok("status");
  for (let at = 1; ; at++) {
    const { exitCode, stderr } = await broken(p, how, at, "send", "--subject", `Try ${at}`, "--body", "All of it.");
    const posted = p.messages().filter(({ subject }) => subject === `Try ${at}`);
    if (exitCode === 0) expect(posted).toHaveLength(1);
    if (exitCode === 1) expect([posted, stderr]).toEqual([[], expect.stringContaining("The disk is full")]);
    if (!stderr.includes("broke")) break;
  }
  expect(new Set(p.messages().map(({ body }) => body))).toEqual(new Set(["All of it."]));
});

test("a journal that the system refuses to grow stays whole", async () => {
  const p = await pendingFold();
  const journal = p.read("system-agents/bot/journal.jsonl");
  const limit = Math.ceil(journal.length / 1024) + 1;
  const result = await p.exec("bash", ["-c", `trap '' XFSZ; ulimit -f ${limit}; rounds bot`]);
  expect([result.exitCode, result.stderr]).toEqual([1, expect.stringContaining("file too large")]);
  expect(p.read("system-agents/bot/journal.jsonl")).toBe(journal);
  await p.ok("bot");
  expect(p.outcome().created).toHaveLength(63);
});
