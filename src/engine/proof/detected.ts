import { DETECTED_CHECK } from "../../core/board/gates.ts";
import type { Check } from "../../core/proof/test-result.ts";
import { detectProject } from "../../system/detect/detect.ts";

/** The command that runs the tests in a folder: in a repository of several languages, those of each. */
export async function detectedCheck(folder: string): Promise<Check | undefined> {
  const { checks } = await detectProject(folder);
  const commands = Object.entries(checks).flatMap(([name, command]) => (/^test(-|$)/.test(name) ? command : []));
  const command = commands.length > 1 ? commands.map((each) => `(${each})`).join(" && ") : commands[0];
  return command ? { name: DETECTED_CHECK, command, detected: true } : undefined;
}
