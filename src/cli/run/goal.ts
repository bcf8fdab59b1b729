import { existsSync } from "node:fs";
import { type Command, Option } from "commander";
import { readGoalFile } from "../../api/plans/goal-file.ts";
import type { Goal } from "../../api/run/goal.ts";
import { EXIT, Failure } from "../../core/protocol/failure.ts";
import { cite } from "../../core/protocol/text/plain-text.ts";
import { shellWords } from "../../core/protocol/text/shell-words.ts";
import { collect } from "../options.ts";

export interface GoalFlags {
  file?: string;
  plan?: boolean;
  tag?: string;
  issue?: string;
  to?: string;
  workflow?: string;
  from?: string;
  artifacts?: string;
  cast?: string[];
}

export const withGoalOptions = (command: Command): Command =>
  command
    .argument("[goal...]", "what to do, or a task's id (default: everything that is open)")
    .option("--file <path>", "read the goal or a plan from a file or folder, or - for standard input")
    .addOption(new Option("--plan", "with --file: make a task of each open item").conflicts("workflow"))
    .option("--no-plan", "with --file: take the whole file as one goal")
    .option("--tag <name>", "with --file: the tag in Task Master's tasks.json")
    .addOption(new Option("--issue <n>", "take the goal from this issue on GitHub").conflicts("file"))
    .option("--to <name>", "the agent that gets the goal")
    .addOption(new Option("--workflow <name>", "carry the goal out with this workflow").conflicts("to"))
    .option("--from <stage>", "start the workflow at a later stage")
    .option("--artifacts <folder>", "where the workflow puts its documents")
    .option("--cast <role=agent>", "an agent of yours plays that role; repeat it for more", collect);

export function readGoal(words: string[], flags: GoalFlags): Goal | undefined {
  const { file, plan, tag, to, workflow: name, from, artifacts, cast } = flags;
  const stray = (["from", "artifacts", "cast"] as const).find((key) => flags[key] !== undefined);
  if (stray && !name) throw new Failure(`--${stray} needs --workflow. See them with: rounds workflow list`, EXIT.usage);
  const workflow = name === undefined ? undefined : { name, from, artifacts, cast: cast && readCast(cast) };

  // A workflow has stages of its own, and takes a plan as its goal's text.
  const options = { tag, plan: workflow ? false : plan };
  if (file !== undefined) return { text: words.join(" "), file: readGoalFile(file, options), to, workflow };
  if (plan || tag !== undefined)
    throw new Failure(`--${plan ? "plan" : "tag"} needs --file, as in: rounds run --file tasks.md`, EXIT.usage);
  refuseBareFile(words);
  if (words.length > 0 || flags.issue !== undefined) return { text: words.join(" "), to, workflow };
  if (!to && !workflow) return undefined;
  const option = to ? "--to" : "--workflow";
  throw new Failure(`${option} needs a goal, as in: rounds run "add dark mode" ${option} ${to ?? name}`, EXIT.usage);
}

/** `rounds run plan.md` would pay an agent to work on the words "plan.md", in a worktree that may lack the file. */
function refuseBareFile([word, ...more]: string[]): void {
  if (!word || more.length > 0 || !/[./]/.test(word) || !existsSync(word)) return;
  throw new Failure(
    `${cite(word)} is a path, not a goal. To read the goal or plan from it: rounds run --file ${shellWords([word])}`,
    EXIT.usage,
  );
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
