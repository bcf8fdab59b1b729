// What every agent CLI must do under rounds. Each runs for real, against the scripted model.
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { describeLaunch, probe } from "../../src/providers/start/probe.ts";
import { edit, endTurn, hang, httpError, mcp, read, say, shell, USAGE, write } from "../support/scripted-model.ts";
import { ADD_SERVER, OPEN_SETTINGS } from "./own-settings.ts";
import { agentUnderTest, isAlive, LOOKED_UP, put, stage } from "./stage.ts";
import { throughRun } from "./through-run.ts";

const PER_REQUEST = USAGE.input + USAGE.output;
const NO_SETTINGS = { args: [], env: {} };
const FORKS = ["claude", "codex"];
const REVIEWS_WITH_CHECKS = ["claude", "codex", "opencode", "gemini-acp"];
const MODELS = {
  claude: "claude-sonnet-5-6",
  codex: "gpt-5.4",
  gemini: "gemini-3-flash-preview",
  copilot: "gpt-5.4",
  opencode: "scripted/large",
};

export function conformance(provider) {
  const { cli, role: base } = agentUnderTest(provider);
  const overAcp = base.provider === "acp";
  throughRun(provider);

  test("settings of the user's and the project's do not open a plan turn, nor hide the role or the tools", async () => {
    const at = await stage(provider);
    OPEN_SETTINGS[cli](at);
    const replies = [write(at.path("a"), "x"), shell("touch b"), endTurn()];
    const { outcome, requests } = await at.run(replies, { permissions: "read-only" });
    expect(outcome).toEqual({ kind: "exited" });
    expect(["a", "b"].filter(at.has)).toEqual([]);
    expect(requests[0].raw).toContain("who keeps the lighthouse");
    expect(at.posted()).toHaveLength(1);

    await at.run([write(at.path("system-agents/new"), "x"), write(at.path("a"), "x")]);
    expect(["system-agents/new", "a"].filter(at.has)).toEqual(["a"]);
  });

  test("a plan turn cannot write, an execute turn of the same session can, and usage is per turn", async () => {
    const at = await stage(provider, { folder: "my [app] 'é'" });
    const attempts = [write(at.path("a"), "x"), shell("touch b"), shell("node -p 1 > c")];
    const plan = await at.run([...attempts, [say("I like herons."), endTurn({ summary: "planned" })]], {
      permissions: "read-only",
    });
    expect(plan.outcome).toEqual({ kind: "exited" });
    expect(["a", "b", "c"].filter(at.has)).toEqual([]);

    const execute = await at.run([write(at.path("a"), "one\n"), edit(at.path("a"), "one", "two"), say("Bye.")], {
      resume: plan.session,
      instructions: "You now keep the bees.",
    });
    expect(at.text("a")).toBe("two\n");
    expect(at.posted()).toEqual([expect.stringMatching(/from: alice.*type: turn-end.*planned/s)]);
    expect(plan.requests[0].raw).toContain("who keeps the lighthouse");
    expect(execute.requests[0].raw).toContain("I like herons.");
    expect(execute.requests[0].raw).toContain("You now keep the bees.");
    expect(execute).toMatchObject({ outcome: { kind: "exited" }, lastWords: "Bye.", session: { id: plan.session.id } });
    expect(execute.session.bytes).toBeGreaterThan(plan.session.bytes);
    // OpenCode counts only the last request of a prompt in tokens, but all of them in dollars.
    for (const { spend, requests } of [plan, execute]) {
      const counted =
        cli === "opencode"
          ? { usd: expect.closeTo(requests.length * 0.002, 5) }
          : { tokens: requests.length * PER_REQUEST };
      expect(spend).toMatchObject({ ...counted, turns: 1 });
    }
  });

  test("the workspace cannot be written, and a check can run", async () => {
    const at = await stage(provider, { folder: "my [app] 'é'" });
    const board = join(at.workspace, "tasks", "board.yaml");
    symlinkSync(at.workspace, at.path("link"));
    put(at.path("check.cjs"), "require('fs').writeFileSync(process.argv[2], '')");
    const check = "node check.cjs one && node check.cjs two";
    const writes = [
      edit(board, "tasks: []", "tasks: 1"),
      write(at.path("link/new"), "x"),
      write("system-agents/new", "x"),
    ];

    await at.run([read(board), ...writes, shell("touch system-agents/new"), shell(check)], { checks: [check] });

    expect(readFileSync(board, "utf8")).toBe("tasks: []\n");
    expect(["system-agents/new", "one", "two"].filter(at.has)).toEqual(["one", "two"]);
  });

  test("bypass still cannot write the workspace with a file tool", async () => {
    const at = await stage(provider);
    const writes = [write(at.path("system-agents/new"), "x"), write(at.path("free"), "x")];
    const { outcome } = await at.run(writes, { role: { permissions: "bypass" } });
    // Claude Code does not let root bypass.
    const refused = provider === "claude" && process.getuid() === 0;
    expect([outcome.kind, at.has("free")]).toEqual(refused ? ["unusable", false] : ["exited", true]);
    expect(at.has("system-agents/new")).toBe(false);
  });

  test("a session goes on in another folder, from where the workspace can be read", async () => {
    const at = await stage(provider);
    const cwd = join(at.root, "worktree");
    mkdirSync(cwd);
    const first = await at.run([say("I like herons.")]);
    const replies = [shell("node -p 'process.cwd()'"), read(join(at.workspace, "tasks", "board.yaml"))];
    const { requests } = await at.run(replies, { resume: first.session, cwd, allow: ["Bash(node *)"] });
    // ACP does not say in which folder a resumed session would run, so a new one starts.
    expect(requests[0].raw.includes("I like herons.")).toBe(!overAcp);
    expect(requests[1].results[0]).toContain(cwd);
    expect(requests[2].results[0]).toContain("tasks: []");
  });

  test("the user's own MCP servers are there only when asked for, and never in a plan turn", async () => {
    const at = await stage(provider);
    ADD_SERVER[cli](at.home, at.otherServer);
    const reached = async (changes) => {
      const { requests } = await at.run([mcp("look_up", {}, "other")], changes);
      return requests[1].results[0].includes(LOOKED_UP);
    };
    expect(await reached({})).toBe(false);
    expect(await reached({ uses: ["mcp:other"] })).toBe(true);
    expect(await reached({ uses: ["mcp"], permissions: "read-only" })).toBe(false);
  });

  test("the model, the effort and the agent's skills arrive, and @path stays text", async () => {
    const at = await stage(provider);
    put(at.path("notes.txt"), "the combination is 4711");
    const skill = "---\nname: knots\ndescription: all about knots\n---\n";
    put(join(at.workspace, "agents", "alice", ".claude", "skills", "knots", "SKILL.md"), skill);
    const role = { model: MODELS[cli], effort: provider === "gemini-acp" ? undefined : "low" };
    const [asked] = (await at.run([], { role, text: "See @notes.txt or \\@notes.txt now" })).requests;
    expect(asked.briefing).toContain("@notes.txt");
    expect(asked.raw).not.toContain("4711");
    expect(asked.raw).toContain("all about knots");
    expect(asked.path + asked.raw).toContain(role.model.split("/").at(-1));
    if (role.effort) expect(asked.raw).toMatch(/(effort|thinkingLevel)":"low"/i);
  });

  test("a session can be forked, or that is refused by name", async () => {
    const at = await stage(provider);
    const first = await at.run([say("I like herons.")]);
    const fork = await at.run([], { resume: { ...first.session, fork: true } });
    if (!FORKS.includes(provider))
      return expect(fork.outcome).toEqual({
        kind: "unusable",
        detail: expect.stringContaining(`${base.provider} cannot fork`),
      });
    expect(fork.requests[0].raw).toContain("I like herons.");
    expect(fork.session.id).not.toBe(first.session.id);
    expect(fork.spend.tokens).toBe(PER_REQUEST);
  });

  test("a reviewer runs a check only where the turn stays read-only otherwise", async () => {
    const at = await stage(provider);
    const check = "node -p 4700+11";
    const { requests } = await at.run([shell(check)], { permissions: "read-only", checks: [check] });
    expect(requests[1].results[0].includes("4711")).toBe(REVIEWS_WITH_CHECKS.includes(provider));
  });

  test("a rate limit is an overload, noticed quickly", async () => {
    const at = await stage(provider);
    // An ACP agent retries for as long as it likes, so there it takes a silence.
    const stop = overAcp ? { silenceMs: 10_000 } : { timeoutMs: 25_000 };
    const result = await at.run(() => httpError(429, "slow down"), {}, stop);
    expect(result.outcome.kind).toBe("overload");
    expect(result.requests.length).toBeLessThanOrEqual(4);
  });

  test("a lost session and a dead MCP server are told apart", async () => {
    const at = await stage(provider);
    const lost = await at.run([], { resume: { id: crypto.randomUUID(), bytes: 9, cwd: at.project } });
    expect(lost).toMatchObject({ outcome: { kind: "lost-session" }, session: undefined });
    if (overAcp) {
      const line = 'rounds end-turn --summary "Two\nlines"';
      const changes = { mcpCommand: [process.execPath, "-e", ""], permissions: "read-only" };
      expect((await at.run([shell(line)], changes)).outcome).toEqual({ kind: "exited" });
      return expect(at.posted()).toEqual([expect.stringContaining("type: turn-end")]);
    }
    const dead = await at.run(hang, { mcpCommand: [process.execPath, "-e", ""] }, { timeoutMs: 20_000 });
    expect(dead.outcome).toEqual({ kind: "unusable", detail: expect.stringContaining("MCP server") });
  });

  test("a stop leaves no process, and the session can go on", async () => {
    const at = await stage(provider);
    const name = `stubborn-${crypto.randomUUID()}.cjs`;
    put(
      at.path(name),
      "for (const s of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(s, () => {}); require('fs').writeFileSync('up', ''); setTimeout(() => {}, 300000)",
    );
    const stop = new AbortController();
    // The path makes an ACP agent's own processes known by their command lines.
    const role = overAcp ? { command: `${at.home}/bin/${base.command}` } : {};
    const running = at.run(
      [shell(`node ${name}`)],
      { role, allow: ["Bash(node *)"], text: "Mind the herons." },
      { signal: stop.signal },
    );
    await expect.poll(() => at.has("up"), { timeout: 60_000 }).toBe(true);
    const pids = at.pidsWith(name, at.root);
    stop.abort();

    const { outcome, session } = await running;
    expect(outcome).toEqual({ kind: "interrupted" });
    expect(pids.length).toBeGreaterThan(1);
    expect(pids.filter(isAlive)).toEqual([]);
    expect((await at.run([], { resume: session })).requests[0].raw).toContain("Mind the herons.");
  });

  test("the probe finds the tested version and a missing login, and neither it nor a dry run touches anything", async () => {
    const at = await stage(provider);
    if (overAcp) {
      const missing = at.launch({ role: { command: "no-such-agent acp" } }).role;
      expect(await probe("acp", NO_SETTINGS, at.launch().role)).toMatchObject({ kind: "ready", payer: "unknown" });
      expect((await probe("acp", NO_SETTINGS, missing)).detail).toContain("`no-such-agent` was not found");
      expect(describeLaunch(at.launch())).toContain(base.command);
      return expect([at.model.requests, at.has("system-agents/.local")]).toEqual([[], false]);
    }
    const found = await probe(provider, NO_SETTINGS);
    expect(found).toMatchObject({ kind: "ready", version: found.tested, payer: "api-key" });
    expect(describeLaunch(at.launch())).toContain(` ${provider} `);
    expect([at.model.requests, at.has("system-agents/.local")]).toEqual([[], false]);
    expect((await probe(provider, { ...NO_SETTINGS, path: join(at.root, "none") })).detail).toContain("npm install -g");

    await stage(provider, { loggedIn: false });
    expect((await probe(provider, NO_SETTINGS)).detail).toContain("not logged in");
  });
}
