import { chmodSync } from "node:fs";
import { expect, test } from "vitest";
import { project, REPORT, script, until } from "../support/project.ts";

/** Stands in for the interactive CLI, and does what a lead would on "add a reviewer, and get the greeting written". */
const SESSION = `#!/bin/sh
case "$1" in --version) echo 2.1.0; exit ;; auth) echo '{"loggedIn": true}'; exit ;; esac
printf '%s\\n' "$@" > arguments.txt
rounds agent add "reviewer-$$" --preset reviewer --reports-to lead
rounds task add "Greet" --assignee alice
rounds approve R-001 2> refused.txt
exit 0
`;

test("the lead's session runs the team while rounds go on in the background, and cannot approve", async () => {
  const p = await project({
    agents: { lead: {}, alice: script(REPORT, { reports_to: "lead" }) },
    files: { "cli.sh": SESSION },
  });
  chmodSync(p.at("cli.sh"), 0o755);
  p.config({ providers: { claude: { path: p.at("cli.sh") } } });
  await p.ok("memory", "add", "Keep it short");
  expect((await p.rounds("lead", "--continue")).stderr).toContain("no earlier session");
  try {
    expect(await p.ok("lead")).toMatch(/Added reviewer.*The run goes on in the background/s);
    await until(async () => (await p.tasks())[0]?.status === "done");
  } finally {
    await p.rounds("stop");
  }
  expect(p.read("refused.txt")).toContain("Only the user can approve");
  expect(p.read("arguments.txt")).toMatch(/opened a session with you.*alice.*Keep it short/s);

  const [, session] = /--session-id\n(.*)/.exec(p.read("arguments.txt"));
  expect(await p.ok("lead", "--continue", "--no-run")).not.toContain("background");
  expect(p.read("arguments.txt")).toContain(`--resume\n${session}`);
});

test("in nested teams a goal goes down through the leads, who hear only outcomes", async () => {
  const leading = (report) => `cat > "$ROUNDS_AGENT.txt"
    if grep -q "have come back" "$ROUNDS_AGENT.txt"; then ${REPORT} --body "$ROUNDS_AGENT is through"
    else rounds send --type task-create --subject Part --set assignee=${report} --set parent="$ROUNDS_TASK"; fi`;
  const p = await project({
    agents: {
      top: script(leading("mid")),
      mid: script(leading("low"), { reports_to: "top" }),
      low: script(`rounds send team-mid --subject "Some chatter"; ${REPORT}`, { reports_to: "mid" }),
    },
  });
  expect(await p.ok("run", "Ship it")).toContain("top is through");
  expect(p.events("turn-started").map(({ turn }) => turn.agent)).toEqual(["top", "mid", "low", "mid", "top"]);
  expect(p.read("top.txt")).toContain("> mid is through");
  expect(p.read("top.txt")).not.toContain("chatter");
});
