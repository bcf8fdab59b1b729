// Runs a short `rounds` command inside the test's own process. Starting Node is most of such a command's time.
import { setImmediate } from "node:timers/promises";
import { runCli } from "../../src/cli/run-cli.ts";
import { swapEnv } from "./use-env.ts";

/** The others are long-lived, take signals, or hand their terminal to another program. */
const SHORT = new Set(
  `agent allow answer approve board bot brief cancel diff end-turn inbox init journal land memory reject report send status
  task tell undo verify workflow`.split(/\s+/),
);

/** The folder and the environment belong to the whole process, so only one command can have them. */
let busy = false;

export const canRunInProcess = (args) =>
  !busy && SHORT.has(args[0]) && !args.some((arg) => arg === "-" || arg === "--watch");

/** Gives what `execa` would. */
export async function runInProcess(args, { cwd, env }) {
  busy = true;
  // A command may never wait for anything, and a loop of them would keep the test from hearing of its other processes.
  await setImmediate();
  const output = { stdout: "", stderr: "", all: "" };
  const restores = [swapEnv(env), enter(cwd), capture("stdout", output), capture("stderr", output)];
  try {
    await runCli(args);
    const texts = Object.entries(output).map(([name, text]) => [name, text.replace(/\n$/, "")]);
    return { ...Object.fromEntries(texts), exitCode: process.exitCode ?? 0, command: `rounds ${args.join(" ")}` };
  } finally {
    for (const restore of restores) restore();
    process.exitCode = undefined;
    busy = false;
  }
}

function enter(folder) {
  const before = process.cwd();
  process.chdir(folder);
  return () => process.chdir(before);
}

function capture(name, output) {
  const { write } = process[name];
  process[name].write = (text) => {
    output[name] += text;
    output.all += text;
    return true;
  };
  return () => Object.assign(process[name], { write });
}
