import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { team } from "../engine/team.ts";
import { REPORT, script, until } from "../support/project.ts";

const ask = "rounds send --type request --subject 'Which colour?'";
const alice = script(`if [ -e asked ]; then cat > "$HOME/brief"; ${REPORT}; else touch asked; ${ask}; fi`);
const bob = script(`echo hammering; until [ -e "$HOME/go" ]; do sleep 0.05; done; ${REPORT}`);

/** `rounds run` on a real terminal. */
function onTerminal(p) {
  const child = p.exec("script", ["-qec", "stty cols 100 rows 30; exec rounds run", "/dev/null"], {
    stdin: "pipe",
    env: { TERM: "xterm" },
  });
  let unread = "";
  child.stdout.on("data", (chunk) => {
    unread += chunk;
  });
  const shows = async (words) => {
    await until(() => unread.includes(words));
    unread = unread.slice(unread.indexOf(words) + words.length);
  };
  return { child, shows, type: (keys) => child.stdin.write(keys) };
}

// The options are those of util-linux's `script`.
describe.runIf(process.platform === "linux")("on a terminal", () => {
  test("a question is asked while another agent works, and the footer comes back after it", async () => {
    const p = await team({ agents: { alice, bob }, tasks: ["alice", "bob"] });
    const { child, shows, type } = onTerminal(p);
    await shows("R-001: your answer");
    type("Blue\r");
    await shows("▸ bob works on T-002");
    await until(() => p.events("request-settled").length === 1);
    writeFileSync(join(p.home, "go"), "");
    expect((await child).exitCode).toBe(0);
    expect(p.read("../home/brief")).toContain("Blue");
  });

  test("the footer says how long a check has been running", async () => {
    const p = await team({
      agents: { alice: script(`touch work; ${REPORT}`) },
      tasks: [],
      config: { checks: { slow: "sleep 2" } },
    });
    await p.ok("task", "add", "Ship", "--assignee", "alice", "--gate", "check:slow");
    const { stdout } = await onTerminal(p).child;
    expect(stdout).toMatch(/▸ the bot runs check slow · [\d.]+s/);
  });

  test("an approval takes yes, or no with a reason", async () => {
    const p = await team({ agents: { alice: script(REPORT) }, tasks: [] });
    await p.ok("task", "add", "Ship", "--assignee", "alice", "--gate", "approval");
    const { child, shows, type } = onTerminal(p);
    for (const keys of ["nope\r", "no, it needs a test\r", "y\r"]) {
      await shows("Needs you");
      await shows("T-001: yes, or no and why");
      type(keys);
    }
    const { exitCode, stdout } = await child;
    expect([exitCode, stdout]).toEqual([0, expect.stringContaining("no, it needs a test")]);
    const [{ status, attempts = 0 }] = await p.tasks();
    expect([status, attempts]).toEqual(["done", 0]);
  });

  test.each([
    ["Enter", ({ type }) => type("\r"), 3],
    ["Ctrl-D", ({ type }) => type("\x04"), 3],
    ["Ctrl-C", ({ type }) => type("\x03"), 130],
    ["rounds stop", (_, p) => p.ok("stop"), 130],
    ["an answer from elsewhere", (_, p) => p.ok("answer", "R-001", "Red"), 0],
  ])("%s ends the question", async (_, act, exitCode) => {
    const p = await team({ agents: { alice } });
    const terminal = onTerminal(p);
    await terminal.shows("R-001: your answer");
    await act(terminal, p);
    expect((await terminal.child).exitCode).toBe(exitCode);
  });
});
