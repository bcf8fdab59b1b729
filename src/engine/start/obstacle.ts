import type { StartOption } from "../../core/protocol/advice.ts";
import { EXIT, Failure } from "../../core/protocol/failure.ts";
import { grantRule, type SandboxGrant } from "../../core/protocol/settings/sandbox.ts";
import { firstFew } from "../../core/protocol/text/first-few.ts";
import { shellWords } from "../../core/protocol/text/shell-words.ts";
import { yamlEntry } from "../../core/protocol/text/write-yaml.ts";
import { describeRefusal, grantFor, type Refusal, remedyFor } from "../../system/sandbox/refusal.ts";
import { redact } from "../../system/secrets/redact.ts";

/** The one change that would give a worktree what the user's checkout has. */
export type Remedy =
  | { kind: "copy"; files: string[] }
  | { kind: "setup"; line: string }
  | { kind: "take-changes"; files: string[] }
  /** Nothing points to one cause. `ignored` is what the checkout has beyond git. */
  | { kind: "unknown"; ignored: string[] };

export type Cause =
  | { kind: "sandbox"; refused: Refusal[] }
  | { kind: "missing-program"; program: string }
  /** `detected` is set if the config names no `setup`. */
  | { kind: "setup-fails"; detected: boolean }
  | { kind: "worktree-lacks"; remedy: Remedy };

/** Why a check or `setup` cannot work where the bot would run it. Tests that already fail do not count. */
export interface Obstacle {
  /** As `sandbox.outside` names it: `setup` or `check:<name>`. */
  name: string;
  command: string;
  output: string;
  cause: Cause;
}

const LINES_SHOWN = 12;
const OPTION_TEXTS: Record<StartOption, string> = {
  "take-changes": "Or run again with --take-changes.",
  "in-place": "Or work in your own folder with --in-place.",
};

/** The grant that lets it run outside the sandbox, if no narrower grant is sure to fix it. */
export function outsideGrant({ name, cause }: Obstacle): SandboxGrant | undefined {
  return cause.kind === "sandbox"
    ? cause.refused.map((refusal) => remedyFor(refusal, name)).find(({ key }) => key === "outside")
    : undefined;
}

export const outsideQuestion = (obstacle: Obstacle): string =>
  `${causeText(obstacle)}\nOutside the sandbox it runs the agents' code with all your rights. Run it there, now and in later runs?`;

export function describeObstacle(obstacle: Obstacle): string {
  const option = optionAround(obstacle);
  return `${explain(obstacle)}${option ? ` ${OPTION_TEXTS[option]}` : ""}`;
}

/** Ends a run that the obstacle stops before its first turn. */
export function startFailure(obstacle: Obstacle): Failure {
  const stopped = "No agent was started.";
  return new Failure(`${stopped} ${describeObstacle(obstacle)}\nThen run the same command again.`, EXIT.error, {
    fault: `${stopped} ${explain(obstacle)}`,
    wayOut: { kind: "start-again", option: optionAround(obstacle) },
  });
}

/** The start's option that avoids the obstacle, with no change to the project. */
function optionAround({ cause }: Obstacle): StartOption | undefined {
  if (cause.kind === "setup-fails") return "in-place";
  if (cause.kind !== "worktree-lacks") return undefined;
  if (cause.remedy.kind === "take-changes") return "take-changes";
  return cause.remedy.kind === "unknown" ? "in-place" : undefined;
}

function explain(obstacle: Obstacle): string {
  const tail = redact(obstacle.output).trimEnd().split("\n").slice(-LINES_SHOWN);
  const quoted = tail.filter(Boolean).map((line) => `  | ${line.slice(0, 300)}`);
  return [causeText(obstacle), ...quoted, remedyText(obstacle)].join("\n");
}

function causeText({ name, command, cause }: Obstacle): string {
  const what = `${name} (${command})`;
  switch (cause.kind) {
    case "sandbox":
      return `${what} fails, as the sandbox refused ${few(cause.refused.map(describeRefusal))}.`;
    case "missing-program":
      return `${what} cannot run, as it does not find the program ${cause.program}.`;
    case "setup-fails":
      return `${what} fails in a fresh worktree.${cause.detected ? " The config names none, so it was detected." : ""}`;
    case "worktree-lacks":
      return `${what} needs something that your folder has and a fresh worktree lacks. A worktree has only what is committed.`;
  }
}

function remedyText(obstacle: Obstacle): string {
  const { cause, name } = obstacle;
  const key = name === "setup" ? "setup" : "checks";
  switch (cause.kind) {
    case "sandbox":
      return grantsText(obstacle, cause.refused);
    case "missing-program":
      return `Install ${cause.program}, or change \`${key}\` in bot/config.yaml. If it is one of the project's packages, \`setup\` has to install it.`;
    case "setup-fails":
      return 'Set `setup` in bot/config.yaml to what prepares a fresh clone, or to "true" if nothing is needed.';
    case "worktree-lacks":
      return lackText(cause.remedy);
  }
}

function grantsText(obstacle: Obstacle, refused: Refusal[]): string {
  const allow = (grant: SandboxGrant): string => `  rounds allow ${shellWords([grantRule(grant)])}`;
  const narrow = refused.map(grantFor);
  const lines = [...new Set(narrow.flatMap((grant) => (grant ? [allow(grant)] : [])))];
  const outside = outsideGrant(obstacle);
  if (!outside) return ["To allow that:", ...lines].join("\n");
  const only = narrow.every(Boolean) ? ["To open only that, and keep the sandbox:", ...lines] : [];
  return [...only, "To run it outside the sandbox, with all your rights:", allow(outside)].join("\n");
}

function lackText(remedy: Remedy): string {
  const setting = (key: string, value: unknown): string =>
    `Set this in bot/config.yaml:\n${yamlEntry(key, value, 2).trimEnd()}`;
  switch (remedy.kind) {
    case "copy":
      return setting("copy", remedy.files);
    case "setup":
      return setting("setup", remedy.line);
    case "take-changes":
      return `It lacks your uncommitted ${few(remedy.files)}. Commit first.`;
    case "unknown":
      return `${remedy.ignored.length > 0 ? `It lacks ${few(remedy.ignored)}. ` : ""}In bot/config.yaml, \`setup\` builds and \`copy\` copies what a worktree needs.`;
  }
}

const few = (items: string[]): string => firstFew(items, 5, String).join(", ");
