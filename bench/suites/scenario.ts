import { ASK, dashboardScript, TEAM } from "../../test/scenario/dashboard.ts";
import { project } from "../../test/support/project.ts";
import { scriptedModel } from "../../test/support/scripted-model.ts";
import { onTestFinished } from "../lib/lifetime.ts";
import { atMost, printTable } from "../lib/table.ts";

export default async function scenario(): Promise<void> {
  const model = await scriptedModel(dashboardScript((file) => p.at(file)));
  onTestFinished(model.close);
  const p = await project({ agents: TEAM, model, git: true });
  await p.ok(...ASK);
  await p.ok("run");
  const done = (await p.tasks()).filter(({ status }) => status === "done");
  if (done.length !== 2) throw new Error(`${done.length} of 2 tasks were done.`);
  const requests = model.requests.length;
  await p.ok("run");
  console.log("Two Claude Code agents build a dashboard in two rounds, with a scripted model.\n");
  printTable([
    { Figure: "Model requests", ...atMost(requests, 8) },

    { Figure: "Requests of a further run, with nothing to do", ...atMost(model.requests.length - requests, 0) },
  ]);
}
