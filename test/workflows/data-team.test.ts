import { expect, test } from "vitest";
import { watchingRun } from "../support/pooled.ts";
import { until } from "../support/project.ts";
import { staged } from "./stage.ts";

const ids = ["a", "b", "c"];
const analysed = (id, more) => ({
  write: {
    [`data-team-output/shard-${id}/report.md`]: `Shard ${id}`,
    [`data-team-output/shard-${id}/sum.py`]: "print(21)",
  },
  result: { records: 2, findings: [{ name: "total", value: 21 }], tool_gaps: ["parquet"] },
  ...more,
});
const [REPORT, PARTIAL] = ["data-team-output/report.md", "Shard c (T-007) failed."];
const result = {
  number: 42,
  meaning: "orders in all",
  recurring_tool_gaps: [
    { tool: "A parquet reader", must: "Turn a parquet file into rows", example: "a.parquet gives 2 rows" },
  ],
};

test.each([
  ["with git", true],
  ["without git", false],
])("data-team %s gives a partial report that names the failed shard", async (_name, git) => {
  const p = await staged(
    {
      "Split the data": {
        work: [{ result: { shards: ids.map((id) => ({ id, files: [`data/${id}.csv`], brief: "Sum it" })) } }],
      },
      "Analyse shard a": { work: [analysed("a", { meet: "Analyse shard b" })] },
      "Analyse shard b": {
        work: [analysed("b", { result: { records: "many" } }), analysed("b", { meet: "Analyse shard a" })],
      },
      "Analyse shard c": { work: [{ crash: true }] },
      "Write the report": {
        work: [{ result }, { result, body: PARTIAL, write: { [REPORT]: `42 orders. ${PARTIAL}` } }],
      },
    },
    { git, files: Object.fromEntries(ids.map((id) => [`data/${id}.csv`, "20\n1\n"])) },
  );
  await p.ok("agent", "add", "lead", "--yes");
  await p.begin("data-team", "How many orders?");
  const output = await p.ok("run", "T-001");

  const count = (title) => p.briefings(title).length;
  expect([...ids.map((id) => count(`Analyse shard ${id}`)), count("Write the report")]).toEqual([1, 2, 3, 2]);
  expect(p.turns().find(({ title }) => title === "Analyse shard a").files).toEqual(["data", "data/a.csv"]);
  expect(p.read("data-team-output/shard-b/report.md")).toBe("Shard b");
  expect(p.read("data-team-output/shard-b/sum.py")).toBe("print(21)");
  expect(p.briefings("Write the report")[0]).toMatch(/"value":21.*Analyse shard c.*\n> FAILED: gave up after 3/s);

  const tasks = await p.tasks();
  expect(tasks[0].status).toBe("done");
  expect(tasks[0].notes).toMatch(/^42: orders in all\nanalyse is partial: Failed: Analyse shard c \(T-007\)/);
  expect(output).toContain("42: orders in all");
  expect(tasks.at(-1)).toMatchObject({
    title: "Tool gap: A parquet reader",
    assignee: "lead",
    notes: expect.stringContaining("Turn a parquet file into rows"),
    acceptance: "a.parquet gives 2 rows",
  });
  expect((await p.json("agent", "list")).agents.map(({ name }) => name)).not.toContain("analyst-t5");
});

test("a second question leaves the first one's reports alone, even while both wait for approval", async () => {
  const p = await staged({}, { files: { "data-team-output/report.md": "42" } });
  for (const goal of ["How many?", "How much?"]) await p.rounds("run", goal, "--workflow", "data-team");
  for (const request of ["R-001", "R-002"]) await p.ok("approve", request);
  await p.rounds("run", "How big?", "--workflow", "data-team", "--rounds", "1");
  const reports = (await p.tasks()).filter(({ stage }) => stage === "report");
  expect(reports.map(({ notes }) => /data-team-output[-\d]*/.exec(notes)[0].slice(-2))).toEqual(["-2", "-3", "-4"]);
});

test("shards go side by side when the team is approved while the run is live", async () => {
  const shards = ["a", "b"].map((id) => ({ id, files: ["data.csv"], brief: "Sum it" }));
  const p = await staged(
    {
      "Split the data": { work: [{ result: { shards } }] },
      "Analyse shard a": { work: [analysed("a", { meet: "Analyse shard b" })] },
      "Analyse shard b": { work: [analysed("b", { meet: "Analyse shard a" })] },
      "Write the report": { work: [{ result: { ...result, recurring_tool_gaps: [] }, write: { [REPORT]: "42" } }] },
    },
    { files: { "data.csv": "20\n1\n" } },
  );
  const stop = watchingRun(p, "How many orders?", "--workflow", "data-team");
  await until(async () => (await p.json("status")).run?.pid);
  await p.ok("approve", "R-001");
  await until(async () => (await p.tasks())[0].status === "done");
  expect(p.briefings("Analyse shard")).toHaveLength(2);
  await stop();
});
