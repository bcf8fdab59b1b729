import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "smol-toml";
import { describe, expect, onTestFinished, test } from "vitest";
import { until } from "../../support/project.ts";
import { endTurn, say, shell, steps, tool, write } from "../../support/scripted-model.ts";
import { DUMMY_KEY } from "../../support/scrubbed-env.ts";
import { put } from "../stage.ts";
import { onTerminal } from "../terminal.ts";
import { report, withTask } from "../through-run.ts";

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
  const asked = () =>
    model.requests.slice(before).filter(({ raw }) => /Your role: alice|You are alice, and you run/.test(raw));
  const terminal = onTerminal(p, line);
  const talk = async () => {
    await begin(terminal, asked);
    await until(() => asked().some(({ step }) => step > 0));
  };
  await talk().catch((error) => {
    throw new Error(`The screen ends with: ${terminal.screen().replace(/\s+/g, " ").slice(-900)}`, { cause: error });
  });
  // One Ctrl-C too many may reach rounds itself.
  expect([0, 130]).toContain((await terminal.leave()).exitCode);
  return asked()[0];
}

async function sayGo(terminal, asked) {
  const shows = (text) => until(() => terminal.screen().includes(text));
  await shows("Type go to begin");
  await shows("I like herons.");
  terminal.type("go on now");
  await shows("go on now");
  await pressEnterUntil(terminal, () => asked().length > 0);
}

/** An early Enter is dropped. The presses are far apart, because Codex holds a question back while the user types. */
function pressEnterUntil(terminal, condition) {
  const pressed = () => {
    if (condition()) return true;
    terminal.type("\r");
    return false;
  };
  return expect.poll(pressed, { timeout: 60_000, interval: 2000 }).toBe(true);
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

  test("rounds lead runs what the user confirms, and the team that it starts is not bound by its session", async () => {
    const command = "rounds run --detach";
    const escalated = tool("exec_command", {
      cmd: command,
      sandbox_permissions: "require_escalated",
      justification: "Start?",
    });
    const lead = steps(shell("rounds task show T-001"), provider === "codex" ? escalated : shell(command));
    const work = (asked) => steps(write(p.at("hello.txt"), "hello"), report("T-001"))(asked);
    const { p, model } = await withTask(provider, (asked) => (asked.heading ? work : lead)(asked), {
      env: { ...OFFLINE, WORK_KEY: DUMMY_KEY },
    });
    // Copilot keeps its own login variables from its shell, and so from a run that starts there.
    const env = {
      COPILOT_PROVIDER_BASE_URL: `${model.url}/v1`,
      COPILOT_PROVIDER_API_KEY: `\${WORK_KEY}`,
      COPILOT_MODEL: "scripted",
    };
    p.config({ providers: { copilot: { env } } });
    FIRST_USE[provider](p);
    await p.ok("task", "update", "T-001", "--acceptance", "Mind the herons.");
    // Registered last, so it runs before the project is removed.
    onTestFinished(() => p.rounds("stop"));
    const answered = (count) => model.requests.find(({ heading, step }) => !heading && step === count);

    await session(p, model, "rounds lead alice --no-run", async (terminal) => {
      await until(() => answered(1));
      expect(answered(1).results[0]).toContain("Mind the herons.");
      await pressEnterUntil(terminal, () => answered(2));
    });
    await until(async () => (await p.tasks())[0].status === "done");
    expect(p.read("hello.txt")).toContain("hello");
    expect(model.requests.find(({ heading }) => heading).raw).not.toContain("you run the team for the user");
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
