// What rounds makes of Claude Code's output. These run on the real CLI and on its stand-in, which keeps the two alike.
import { expect, test } from "vitest";
import { readTranscript, recoverFromTranscript, renderTranscript } from "../../src/providers/output/transcript.ts";
import { FAILURES } from "../support/claude-failures.ts";
import { hang, say, shell, write } from "../support/scripted-model.ts";
import { DUMMY_KEY } from "../support/scrubbed-env.ts";
import { put, stage } from "./stage.ts";

export function claudeLaunches({ standIn }) {
  test("dollars are per turn and arrive live, and a fork leaves its source alone", async () => {
    const at = await stage("claude", { standIn });
    const first = await at.run([say("Done.")]);
    const fork = await at.run([shell("ls"), say("Done.")], {
      resume: { ...first.session, fork: true },
      text: "forked",
    });
    const second = await at.run([say("Done.")], { resume: first.session });

    expect(first.spend.usd).toBeGreaterThan(0);
    expect(second.spend).toEqual({ ...first.spend, unpriced: 0 });
    expect(fork.spend.usd).toBeCloseTo(2 * first.spend.usd);
    expect(fork.progress).toContainEqual(expect.objectContaining({ activity: "Bash ls" }));
    expect(fork.session.id).not.toBe(first.session.id);
    expect(fork.requests[0].raw).toContain("# Round 1");
    expect(second.requests[0].raw).not.toContain("forked");
  });

  test("the transcript is readable and holds no key", async () => {
    const at = await stage("claude", { standIn });
    const result = await at.run([shell("printenv ANTHROPIC_API_KEY"), say(`It is ${DUMMY_KEY}`)], { allow: ["Bash"] });

    expect(result.lastWords).toBe("It is [redacted]");
    expect(renderTranscript(readTranscript(at.transcript))).toBe(
      "> # Round 1, execute: alice, T-001\n\n* Bash printenv ANTHROPIC_API_KEY\n    [redacted]\nIt is [redacted]\n[exited]",
    );
    expect(recoverFromTranscript(at.transcript)).toEqual({ spend: result.spend, session: result.session });
  });

  test.each(Object.entries(FAILURES))("the API's failure %s has its outcome", async (_, failure) => {
    const at = await stage("claude", { standIn });
    const result = await at.run(() => failure);
    expect(result.outcome.kind).toBe(failure.outcome);
    if (failure.outcome === "overload") expect(result.requests.length).toBeLessThanOrEqual(3);
  });

  test("a turn stops at its share of dollars or tokens, and at silence", async () => {
    const at = await stage("claude", { standIn });
    const busy = ({ step }) => (step < 3 ? write(at.path(crypto.randomUUID()), "x") : hang());
    expect((await at.run(busy, { budget: { usd: 0.001, tokens: 1e6 } })).outcome.kind).toBe("budget");
    expect((await at.run(busy, { budget: { tokens: 1500 } })).outcome.kind).toBe("budget");
    expect((await at.run(hang, {}, { silenceMs: 200 })).outcome.kind).toBe("silent");
  });

  test("a killed process has its tokens counted and its dollars marked as a lower bound", async () => {
    const at = await stage("claude", { standIn });
    const kill = shell("until [ -e counted ]; do sleep 0.05; done; kill -9 $CLAUDE_PID");
    const onProgress = ({ spend }) => spend.tokens > 0 && put(at.path("counted"), "");
    const result = await at.run([kill], { allow: ["Bash"] }, { onProgress });
    expect(result.outcome).toEqual({ kind: "crashed", detail: "killed by SIGKILL" });
    expect(result.spend).toMatchObject({ tokens: 1001, turns: 1, unpriced: 1 });
    expect(result.spend.usd).toBeGreaterThan(0);
  });
}
