import { appendFileSync, existsSync } from "node:fs";
import { expect, test } from "vitest";
import { readTranscript, recoverFromTranscript, renderTranscript } from "../../src/providers/output/transcript.ts";
import { openInteractive } from "../../src/providers/start/interactive.ts";
import { stage } from "./stage.ts";

test("a command gets the briefing, its variables and rounds, and may be silent", async () => {
  const at = await stage("command", { folder: "it's here" });
  process.env.ROUNDS_TASK = "T-999";
  const command =
    'sleep 0.2; head -1; rounds --help >/dev/null && echo found; echo noise >&2; echo "$ROUNDS_AGENT$ROUNDS_TASK"';
  const result = await at.run([], { role: { command, args: ["$HOME; ls"] } }, { silenceMs: 20 });
  expect(result).toMatchObject({
    outcome: { kind: "exited" },
    lastWords: "# Round 1, execute: alice, T-001\nfound\nalice $HOME; ls",
    spend: { usd: 0, tokens: 0, turns: 1, unpriced: 1 },
  });
});

test("a command that fails, hangs or is stopped", async () => {
  const at = await stage("command");
  const outcome = async (command, supervision) => (await at.run([], { role: { command } }, supervision)).outcome;
  expect(await outcome("echo oops >&2; exit 7")).toEqual({ kind: "crashed", detail: "exit code 7: oops" });
  expect(await outcome("sleep 300", { timeoutMs: 100 })).toEqual({ kind: "timed-out" });
  expect(await outcome("touch ran", { signal: AbortSignal.abort() })).toEqual({ kind: "interrupted" });
  expect(await outcome(undefined)).toEqual({ kind: "unusable", detail: expect.stringContaining("command:") });
  expect(at.has("ran")).toBe(false);
});

test("a transcript adds up its launches, survives a torn line and prints no control codes", async () => {
  const at = await stage("command");
  expect(existsSync(at.transcript) || readTranscript(at.transcript)).toEqual([]);
  await at.run([], { role: { command: "printf '\\a\\033[2Jone\\n'" } });
  appendFileSync(at.transcript, '{"kind":"te');
  await at.run([], { role: { command: "echo two" } });

  expect(recoverFromTranscript(at.transcript).spend.turns).toBe(2);
  expect(renderTranscript(readTranscript(at.transcript))).toMatch(
    /\none\n\[exited\]\n> # Round 2.*\n\ntwo\n\[exited\]$/,
  );
});

test("by hand, a command still gets its briefing", async () => {
  const at = await stage("command");
  expect(await openInteractive(at.launch({ role: { command: "cat > got; exit 4" } }))).toEqual({ exitCode: 4 });
  expect(at.text("got")).toContain("# Round 1");
});
