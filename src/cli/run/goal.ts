import { type Command, Option } from "commander";
import type { Goal } from "../../api/run/goal.ts";
import { EXIT, Failure } from "../../core/protocol/failure.ts";
import { cite } from "../../core/protocol/text/plain-text.ts";
import { collect, fileText } from "../options.ts";

export interface GoalFlags {
  file?: string;
  to?: string;
  workflow?: string;
  from?: string;
  artifacts?: string;
  cast?: string[];
}

export const withGoalOptions = (command: Command): Command =>
  command
    .argument("[goal...]", "what to do, or a task's id (default: everything that is open)")
    .option("--file <path>", "read the goal from a file, or - for standard input")
    .option("--to <name>", "the agent that gets the goal")
    .addOption(new Option("--workflow <name>", "carry the goal out with this workflow").conflicts("to"))
    .option("--from <stage>", "start the workflow at a later stage")
    .option("--artifacts <folder>", "where the workflow puts its documents")
    .option("--cast <role=agent>", "an agent of yours plays that role; repeat it for more", collect);

export function readGoal(words: string[], flags: GoalFlags): Goal | undefined {
  const { file, to, workflow: name, from, artifacts, cast } = flags;
  const stray = (["from", "artifacts", "cast"] as const).find((key) => flags[key] !== undefined);
  if (stray && !name) throw new Failure(`--${stray} needs --workflow. See them with: rounds workflow list`, EXIT.usage);
  const workflow = name === undefined ? undefined : { name, from, artifacts, cast: cast && readCast(cast) };

  const parts = [...(words.length > 0 ? [words.join(" ")] : []), ...(file ? [fileText(file)] : [])];
  if (parts.length > 0) return { text: parts.join("\n\n"), to, workflow };
  if (!to && !workflow) return undefined;
  const option = to ? "--to" : "--workflow";
  throw new Failure(`${option} needs a goal, as in: rounds run "add dark mode" ${option} ${to ?? name}`, EXIT.usage);
}

function readCast(given: string[]): Record<string, string> {
  const pairs = given
    .flatMap((text) => text.split(","))
    .map((pair) => {
      const [role, agent, ...rest] = pair.split("=").map((part) => part.trim());
      if (role && agent && rest.length === 0) return [role, agent];
      throw new Failure(`--cast ${cite(pair)} is not of the form ROLE=AGENT.`, EXIT.usage);
    });
  return Object.fromEntries(pairs);
}
