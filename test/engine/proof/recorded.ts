import { existsSync, readdirSync } from "node:fs";
import { execa } from "execa";
import { expandCommand } from "../../../src/core/proof/command.ts";
import { labelOf } from "../../../src/core/proof/test-result.ts";
import { startRecording } from "../../../src/engine/proof/recording.ts";
import { installRunner, withToolchains } from "../../support/runners.ts";
import { scratch, scratchFolder } from "../../support/scratch.ts";
import { scrubbedEnv } from "../../support/scrubbed-env.ts";

/** Runs a command in a folder with these files, as a check is run, and gives each test as `<status> <label>`. */
export async function recorded(command, files, { runner, selection } = {}) {
  const folder = scratch(files);
  installRunner(folder.path, runner);
  const expansion = await expandCommand(command, async (path) =>
    existsSync(folder.at(path)) ? folder.read(path) : undefined,
  );
  const recording = startRecording(folder.path, expansion, selection);
  try {
    const env = withToolchains(scrubbedEnv(scratchFolder("home-"), { clis: [] }));
    const options = { cwd: folder.path, env, extendEnv: false, reject: false, stdin: "ignore" };
    const { stdout, exitCode } = await execa("/bin/sh", ["-c", `${recording.prelude}; ${command}`], options);
    recording.onOutput(stdout);
    const { tests, output } = recording.read(stdout);
    const added = readdirSync(folder.path).filter(
      (name) => !Object.keys(files).some((file) => file.split("/")[0] === name),
    );
    return { exitCode, output, added, tests: tests.map((test) => `${test.status} ${labelOf(test)}`).sort() };
  } finally {
    recording.discard();
  }
}
