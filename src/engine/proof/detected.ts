import { DETECTED_CHECK } from "../../core/board/gates.ts";
import type { Check } from "../../core/proof/test-result.ts";
import type { Config } from "../../core/protocol/settings/config.ts";
import { detectProject } from "../../system/detect/detect.ts";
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
