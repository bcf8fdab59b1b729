import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { report, team } from "../engine/team.ts";
import { endTurn, say, shell } from "../support/scripted-model.ts";

/** Runs `tasks` tasks of alice's. `script` answers the requests that have a briefing. `cli` is as for `team`. */
export async function runTasks(tasks, script, { files, config, primer = say("Ready."), cli = "standIn" } = {}) {
  const p = await team({
    tasks: Array(tasks).fill("alice"),
    config,
    files: { "CLAUDE.md": "Use tabs.", ...files },
    [cli]: (asked, p) => (asked.task ? script(asked, p) : primer),
  });
  const output = await p.ok("run");
  expect((await p.tasks()).map(({ status }) => status)).toEqual(Array(tasks).fill("done"));
  expect(p.events("turn-started")).toHaveLength(tasks);
  return { p, requests: p.model.requests, output };
}

const withoutMarks = (value) => JSON.stringify(value, (key, inner) => (key === "cache_control" ? undefined : inner));

/** What must hold with the real Claude Code and with its stand-in. */
export function primerTests(cli) {
  test("each task of a long list starts from the same cached prefix, and sees no other task's turn", async () => {
    const { p, requests } = await runTasks(
      4,
      ({ task, step, prompt }) => {
        if (task !== "T-003" || prompt.includes("end_turn`. Call it now")) return report({ task });
        return step === 0 ? shell("echo mark-$((1 + 2))") : say("I forget to end my turn.");
      },
      // It is refused, or the turn would end before it began.
      { cli, primer: endTurn({ summary: "Too early" }) },
    );
    const [primer, ...rest] = requests;
    const prefix = ({ body }) => withoutMarks([body.tools, body.system, body.messages[0]]);
    expect(primer.task).toBeUndefined();
    expect(prefix(primer)).toMatch(/Use tabs\..*What you may do/);
    expect(rest.map(prefix)).toEqual(rest.map(() => prefix(primer)));
    expect(rest.map(({ raw }) => raw.match(/# Round \d+, execute/g).length)).toEqual(rest.map(() => 1));
    const [first] = p.events("turn-started");
    expect(await p.ok("log", first.turn.id)).toMatch(/^[^>]*> # Round 1, execute: alice, T-001/);
    const [ended, next] = p.events("turn-ended");
    expect(ended.end.spend.tokens).toBe(2 * next.end.spend.tokens);
    // The reminder resumes this task's branch of the session.
    expect(rest.filter(({ raw }) => raw.includes("mark-3")).map(({ task }) => task)).toEqual(["T-003", "T-003"]);
  });

  test("a primer that is lost costs the task nothing", async () => {
    const { requests, output } = await runTasks(
      4,
      ({ task }, p) => {
        if (task === "T-001") rmSync(join(p.home, ".claude/projects"), { recursive: true });
        return report({ task });
      },
      { cli },
    );
    expect(output).not.toMatch(/lost|could not be resumed/);
    expect(requests.filter(({ raw }) => raw.includes("could not be resumed"))).toEqual([]);
    expect(requests.at(-1).briefing).toContain("What you may do");
  });
}
