import type { Command } from "commander";
import { skipPhase } from "../../api/run/run.ts";
import { findWorkspace } from "../../store/workspace.ts";
import { TRUST_FLAG } from "../options.ts";
import { alreadyLive, runHere } from "../run/foreground.ts";
import { showNeeds } from "../show/needs.ts";
import { phaseText } from "../show/phase.ts";
import { showSummary } from "../show/summary.ts";
import { print } from "../terminal.ts";

export function register(program: Command): void {
  program
    .command("step")
    .description("carry out the next phase, and stop")
    .option("--skip", "close an agent phase without its remaining turns")
    .option(...TRUST_FLAG)
    .action(({ skip, yes }: { skip?: boolean; yes?: boolean }) => (skip ? skipCommand() : stepCommand(yes)));
}

async function stepCommand(yes?: boolean): Promise<void> {
  const ran = await runHere(findWorkspace(), { step: true, yes });
  if (ran.kind === "busy") throw alreadyLive(ran.run);
  const { ending, summary } = ran;
  if (ending.kind === "failed") throw ending.error;
  process.exitCode = ran.exitCode;
  if (ending.kind === "as-asked") print(`Next: ${phaseText(summary.at)}.`);
  else if (ending.kind !== "waiting") print(showSummary(ending, summary));
  else print([...showNeeds(summary.needs), `Still in ${phaseText(summary.at)}. Close it with: rounds step --skip`]);
}

async function skipCommand(): Promise<void> {
  const after = await skipPhase(findWorkspace());
  if ("pid" in after) throw alreadyLive(after);
  print(`Next: ${phaseText(after)}.`);
}
