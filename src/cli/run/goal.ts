import type { Command } from "commander";
import type { Goal } from "../../operations/goal.ts";
import { EXIT, Failure } from "../../protocol/failure.ts";
import { fileText } from "../options.ts";

export interface GoalFlags {
  file?: string;
  to?: string;
}

export const withGoalOptions = (command: Command): Command =>
  command
    .argument("[goal...]", "what to do, or a task's id (default: everything that is open)")
    .option("--file <path>", "read the goal from a file, or - for standard input")
    .option("--to <name>", "the agent that gets the goal");

export function readGoal(words: string[], { file, to }: GoalFlags): Goal | undefined {
  const parts = [...(words.length > 0 ? [words.join(" ")] : []), ...(file ? [fileText(file)] : [])];
  if (parts.length > 0) return { text: parts.join("\n\n"), to };
  if (to) throw new Failure('--to needs a goal, as in: rounds run "add dark mode" --to alice', EXIT.usage);
  return undefined;
}
