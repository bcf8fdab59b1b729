import { mkdirSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { project, REPORT, script } from "../../test/support/project.ts";
import { atMost, figure, type Options, printTable } from "../lib/table.ts";
import { median, runOnce } from "../lib/timing.ts";
import { rounds } from "../lib/workspace.ts";

const AGENT = `[ "$ROUNDS_PHASE" = execute ] || exit 0; echo "$ROUNDS_TASK" >> d0/f0.txt; ${REPORT}`;

/** `rounds land` against `git merge` of the same branch, with the user's branch one commit further. */
export default async function land({ quick }: Options): Promise<void> {
  const files = quick ? 1000 : 50_000;
  const p = await project({ git: true, inPlace: false, agents: { alice: script(AGENT) }, config: { checks: {} } });
  for (let n = 0; n < files; n++) {
    if (n % 100 === 0) mkdirSync(p.at(`d${n / 100}`));
    writeFileSync(p.at(`d${Math.floor(n / 100)}/f${n % 100}.txt`), `${n % 500}\n`);
  }
  await p.git("config", "gc.auto", "0");
  await p.git("add", "-A");
  await p.git("commit", "-qm", "Many files");

  const [plain, own]: [number[], number[]] = [[], []];
  for (let n = 0; n < Number(process.env.RUNS ?? 3); n++) {
    await p.ok("task", "add", "Edit", "--assignee", "alice");
    await p.ok("run", "--yes");
    await p.git("commit", "-qm", "Meanwhile", "--allow-empty");
    // Git reads again every file that is as new as its index.
    await sleep(1100);
    await p.git("status");
    plain.push(runOnce(p, ["git", "merge", "-q", "--no-edit", "rounds/work"]).ms);
    await p.git("reset", "-q", "--keep", "HEAD^");
    own.push(runOnce(p, rounds("land", "--yes")).ms);
  }
  printTable([
    {
      Work: `\`rounds land\` among ${figure(files)} files, as a ratio to \`git merge\``,
      "`git merge`": figure(median(plain), " ms"),
      "`rounds land`": figure(median(own), " ms"),
      ...atMost(median(own) / median(plain), 2, "×"),
    },
  ]);
}
