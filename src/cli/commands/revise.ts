import type { Command } from "commander";
import { revise } from "../../api/revise.ts";
import { refuseOwnTerms } from "../../api/run/join.ts";
import { readLive } from "../../api/run/live.ts";
import { findWorkspace } from "../../store/workspace.ts";
import { textOrInput } from "../options.ts";
import { withDeliveryOptions } from "../run/delivery.ts";
import { withLimitOptions } from "../run/limits.ts";
import { print, warn } from "../terminal.ts";
import { type RunFlags, runCommand } from "./run.ts";

export function register(program: Command): void {
  const command = program
    .command("revise")
    .description("have a finished goal changed, on its branch and in its conversation")
    .argument("<goal>", "its task's id")
    .argument("<words...>", "what to change, or - for standard input")
    .option("--merge <branch>", "first merge this branch into the work")
    .option("--no-run", "only reopen it, for a later run")
    .option("--detach", "run in the background, and wait there for your answers")
    .option("--watch", "then follow its pull request")
    .option("-y, --yes", "ask nothing");
  withDeliveryOptions(withLimitOptions(command)).action(
    async (goal: string, words: string[], { run, merge, ...flags }: RunFlags & { run: boolean; merge?: string }) => {
      const workspace = findWorkspace();
      const live = readLive(workspace);
      if (live) refuseOwnTerms(live, flags);
      const request = { words: textOrInput(words.join(" ")), merge };
      const { id, inPlace, parallel, notes } = await revise(workspace, goal, request);
      warn(notes);
      const place = inPlace && !live && !flags.pr;
      if (run) await runCommand([id], { ...flags, inPlace: place, parallel });
      else print(`${id} is open again. Go on with: rounds run ${id}${place ? " --in-place" : ""}`);
    },
  );
}
