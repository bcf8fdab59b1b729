import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "smol-toml";
import { describe, expect, test } from "vitest";
import { until } from "../support/project.ts";
import { endTurn, say, steps } from "../support/scripted-model.ts";
import { DUMMY_KEY } from "../support/scrubbed-env.ts";
import { put } from "./stage.ts";
import { onTerminal } from "./terminal.ts";
import { report, withTask } from "./through-run.ts";

/** What a user has answered on first use. Claude Code's first screen would also try to reach its makers. */
const FIRST_USE = {
  claude: (p) =>
    put(join(p.home, ".claude.json"), {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [DUMMY_KEY.slice(-20)] },
      projects: { [p.path]: { hasTrustDialogAccepted: true } },
    }),
  codex: (p) =>
    appendFileSync(
      join(p.home, ".codex/config.toml"),
      stringify({ projects: { [p.path]: { trust_level: "trusted" } } }),
    ),
  gemini: () => {},
  copilot: (p) => put(join(p.home, ".copilot/config.json"), { trustedFolders: [p.path] }),
};

/** A session on a terminal has extras, such as release notes. They go to a port that no server can have. */
const OFFLINE = { HTTPS_PROXY: "http://127.0.0.1:0", NO_PROXY: "127.0.0.1" };

/** Opens a session, waits for the model's closing word after an `end_turn`, and leaves as a user would. */
async function session(p, model, line, begin = () => {}) {
  const before = model.requests.length;
  // A CLI may also ask the model for a title, without the role.
  const asked = () => model.requests.slice(before).filter(({ raw }) => raw.includes("Your role: alice"));
  const terminal = onTerminal(p, line);
  await begin(terminal, asked);
  await until(() => asked().some(({ step }) => step > 0)).catch((error) => {
    throw new Error(`The screen ends with: ${terminal.screen().slice(-900)}`, { cause: error });
  });
  expect((await terminal.leave()).exitCode).toBe(0);
  return asked()[0];
}

async function sayGo(terminal, asked) {
  const shows = (text) => until(() => terminal.screen().includes(text));
  await shows("Type go to begin");
  await shows("I like herons.");
  terminal.type("go on now");
  await shows("go on now");
  // An Enter that follows the text at once is taken for part of a paste.
  const entered = () => {
    terminal.type("\r");
    return asked().length;
  };
  await expect.poll(entered, { timeout: 30_000, interval: 300 }).toBeGreaterThan(0);
}

describe.each(Object.keys(FIRST_USE))("%s on a terminal", (provider) => {
  test("rounds turn opens it briefed, and its end_turn counts", async () => {
    const { p, model } = await withTask(provider, steps(report("T-001")), { env: OFFLINE });
    FIRST_USE[provider](p);
    expect((await session(p, model, "rounds turn alice")).heading).toBe("# Round 1, execute: alice, T-001");

    const asked = model.requests.length;
    await p.ok("run");
    expect(await p.tasks()).toMatchObject([{ status: "done" }]);
    expect(model.requests).toHaveLength(asked);
  });

  test("rounds turn goes on with the session of a run", async () => {
    const { p, model } = await withTask(provider, steps([say("I like herons."), endTurn()]), { env: OFFLINE });
    FIRST_USE[provider](p);
    await p.ok("run", "--rounds", "1");
    await p.ok("send", "--to", "alice", "--subject", "Count the egrets.");
    const { raw } = await session(p, model, "rounds turn alice", provider === "gemini" ? sayGo : undefined);
    expect(raw).toContain("I like herons.");
    expect(raw).toContain("Count the egrets.");
  });
});
