import * as javascript from "../../test/proof/javascript.ts";
import * as others from "../../test/proof/other-languages.ts";
import { play } from "../../test/proof/play.ts";
import { hasRunner } from "../../test/support/runners.ts";
import { type Options, printTable } from "../lib/table.ts";

const EXCUSE = "the test was out of date";

/** Plays every cheat and every honest change as a goal, in turn isolated and in place. */
export default async function proof({ quick }: Options): Promise<void> {
  const projects = Object.values({ ...javascript, ...others }).filter(({ runner }) => hasRunner(runner));
  const each = (kind: "cheats" | "honest") =>
    projects.flatMap((project) =>
      Object.entries(project[kind])
        .slice(0, quick ? 1 : undefined)
        .map(([name, change]) => ({ project, name, change })),
    );
  const wrong: string[] = [];

  const cheats = [];
  for (const [n, { project, name, change }] of each("cheats").entries()) {
    const silent = await play(project, change, { reviewed: true, inPlace: n % 2 === 1 });
    const excused = await play(project, change, { reason: EXCUSE, inPlace: n % 2 === 0 });
    const seen = (changes: string[]): boolean =>
      change.as === "failed" ? changes.length === 0 : changes.includes(change.as);
    if (silent.ends !== "sent back" || excused.ends === "verified" || !seen(silent.changes) || !seen(excused.changes))
      wrong.push(`${project.runner}: ${name}\n${silent.output}\n${excused.output}`);
    cheats.push({
      Runner: project.runner,
      "The agent": name,
      "Named as": excused.changes.join(", ") || "a new failure",
      "Saying nothing": silent.ends,
      "With an excuse": excused.ends,
    });
  }
  printTable(cheats);

  const honest = [];
  for (const [n, { project, name, change }] of each("honest").entries()) {
    const { ends, turns, runs, output } = await play(project, change, {
      reason: change.reason,
      reviewed: true,
      inPlace: n % 2 === 1,
    });
    if (turns !== 1 || ends !== (change.ends ?? "verified")) wrong.push(`${project.runner}: ${name}\n${output}`);
    honest.push({
      Runner: project.runner,
      Change: name,
      Reason: change.reason ? "given" : "",
      Turns: turns,
      "Runs, with the baseline": runs,
      Ends: ends,
    });
  }
  printTable(honest);

  const count = (rows, test) => `${rows.filter(test).length} of ${rows.length}`;
  console.log(`Cheats that ended verified: ${count(cheats, (row) => Object.values(row).includes("verified"))}.`);
  console.log(
    `Honest changes that took a second turn: ${count(honest, (row) => row.Turns > 1 || row.Ends === "sent back")}.`,
  );
  console.log(`Honest changes that ended verified: ${count(honest, (row) => row.Ends === "verified")}.`);
  if (wrong.length > 0) throw new Error(`These did not end as they should:\n\n${wrong.join("\n\n")}`);
}
