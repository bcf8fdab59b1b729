import { expect, test } from "vitest";
import { repoOf } from "../../../src/api/repo.ts";
import { pullRequestText } from "../../../src/api/report/markdown.ts";
import { goalReport, reportDiff } from "../../../src/api/report/report.ts";
import { readView } from "../../../src/store/view.ts";
import { openWorkspace } from "../../../src/store/workspace.ts";
import { project, REPORT, script } from "../../support/project.ts";
import { useEnv } from "../../support/use-env.ts";

const SAID = `--body "Added the chart" --set concerns="Slow on big data" --set decisions="Bars, not lines"`;
const alice = script(`echo "$ROUNDS_TASK" >> chart.txt; ${REPORT} ${SAID}`);

async function look(p, ref?) {
  useEnv(p.env);
  const workspace = openWorkspace(p.workspace);
  const [view, repo] = [readView(workspace), await repoOf(workspace)];
  return { ...(await goalReport(view, repo, ref)), ...(await reportDiff(view, repo, ref)) };
}

test("the end of a run, status and report tell what a plan gave, and follow it until it is landed", async () => {
  const files = { "todo.md": "# Add a chart\nKeep it small.\n## Tasks\n- [ ] Axes\n- [ ] Bars\n" };
  const p = await project({ git: true, inPlace: false, agents: { alice }, files });
  expect(await p.ok("run", "--file", "todo.md")).toMatch(
    /T-001 is done.*Asked\n {2}\| Keep it small.\n {2}The open items of todo.md\nDelivered \(2 tasks done\).*Added the chart.*Concerns.*Slow on big data.*Decided without you.*Bars, not lines.*chart.txt \(\+3 -0\).*3 turns.*rounds land T-001/s,
  );
  expect(await p.ok("status")).toMatch(
    /^T-001 is done.*Added the chart.*Slow on big data.*rounds\/T-001.*rounds land T-001/s,
  );
  expect(await look(p, "T-003")).toMatchObject({
    id: "T-001",
    where: { kind: "branch", branch: "rounds/T-001" },
    // All three tasks said the same.
    concerns: [{ task: "T-001", text: "Slow on big data" }],
    decisions: [{ task: "T-001", text: "Bars, not lines" }],
    diff: expect.stringMatching(/^diff --git(?!.*diff --git).*\+T-002\n\+T-003\n\+T-001\n$/s),
  });

  expect(await p.ok("land", "--yes")).toMatch(/T-00\d, T-00\d, T-00\d have concerns: Slow on big data/);
  expect(await look(p)).toMatchObject({
    where: { kind: "landed" },
    files: [{ path: "chart.txt", added: 3, removed: 0 }],
    next: [{ kind: "revise" }],
  });
});

test("work in place is reported without the user's own edits, and what needs the user comes first", async () => {
  const p = await project({ git: true, agents: { alice }, config: "gates: [approval]" });
  p.write("mine.txt", "mine\n");
  await p.rounds("run", "--", "---\nauthor: me\n---\n# Add a chart\n\nBy month.");
  expect(await p.ok("report")).toMatch(
    /^T-001 is in review: Add a chart\nNeeds you\n.*rounds approve T-001.*Asked\n {2}\| By month.\nDelivered/s,
  );
  await p.ok("approve", "T-001");
  await p.ok("run");
  expect(await look(p)).toMatchObject({
    needs: [],
    where: { kind: "in-place", uncommitted: true },
    files: [{ path: "chart.txt" }],
  });

  await p.ok("revise", "T-001", "Make it blue", "--no-run");
  await p.ok("task", "update", "T-001", "--status", "done");
  expect((await look(p)).concerns).toMatchObject([{ text: "Before revision 1: Slow on big data" }]);
});

test("a pull request for a long goal has the agent's subject as its title", async () => {
  const agent = script('touch a; rounds send --type task-done --ref "$ROUNDS_TASK" --subject "Add a sales chart"');
  const p = await project({ git: true, inPlace: false, agents: { alice: agent } });
  await p.ok("run", `Add a chart ${"of all the sales ".repeat(10)}`);
  expect(pullRequestText([await look(p)]).title).toBe("Add a sales chart");
});

test("each decision has a line, which says if a revision came after it", async () => {
  const decide = `if [ -f chart.txt ]; then said=Navy; else said=$(printf 'Bars: few points.\\nRed: it stands\\nout.'); fi`;
  const agent = script(`${decide}; echo more >> chart.txt; ${REPORT} --set decisions="$said"`);
  const p = await project({ git: true, inPlace: false, agents: { alice: agent } });
  expect(await p.ok("run", "Add a chart")).toContain("without you\n  Bars: few points.\n  Red: it stands out.\n");
  expect(await p.ok("revise", "T-001", "Make it blue")).toContain(
    "  Before revision 1: Bars: few points.\n  Before revision 1: Red: it stands out.\n  Navy\n",
  );
});
