import { DETECTED_CHECK } from "../../core/board/gates.ts";
import type { Check } from "../../core/proof/test-result.ts";
import type { Config } from "../../core/protocol/settings/config.ts";
import { detectProject, mayHaveTests } from "../../system/detect/detect.ts";
import { filesOf } from "../../system/git/objects.ts";
import type { Context } from "../../turns/context.ts";
import { type Subject, whenFree } from "../../turns/folders/subject.ts";
import { hasSandbox } from "../../turns/permissions.ts";

/** A command that nobody has confirmed runs only in the sandbox. */
export const detectsChecks = (config: Config): boolean =>
  config.unset.checks && config.unset.gates && hasSandbox(config);

/** The command that runs the tests in a folder: in a repository of several languages, those of each. */
export async function detectedCheck(folder: string): Promise<Check | undefined> {
  const { checks } = await detectProject(folder);
  const commands = Object.entries(checks).flatMap(([name, command]) => (/^test(-|$)/.test(name) ? command : []));
  const command = commands.length > 1 ? commands.map((each) => `(${each})`).join(" && ") : commands[0];
  return command ? { name: DETECTED_CHECK, command, detected: true } : undefined;
}

/** The same for a task's work. A commit is checked out and set up only if the names of its files give cause. */
export async function detectedIn(context: Context, work: Subject): Promise<Check | undefined> {
  if (context.repo && work.code && !mayHaveTests(await filesOf(context.repo, work.tree))) return undefined;
  return whenFree(context, work, async () => detectedCheck((await work.open()).cwd));
}
