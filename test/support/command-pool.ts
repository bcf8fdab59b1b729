// Runs `rounds` commands in Node processes that are kept for the next command. Starting Node and compiling the bundle
// is most of a command's time. A process that exits or is killed gives that as the command's result, and is replaced.
import { spawn } from "node:child_process";
import { join } from "node:path";
import { IS_TIMED } from "./scratch.ts";

export const ROUNDS = join(import.meta.dirname, "../../dist/rounds.cjs");

const SERVER = join(import.meta.dirname, "command-server.cjs");
/** Optimising code that runs once is wasted work, and a small heap makes each start of git cheaper. */
const V8_FLAGS = ["--no-opt", "--single-threaded", "--max-semi-space-size=8"];
const END_MARK = "\0end of command ";
const ENDING = new RegExp(`${END_MARK}(\\d+)\n`, "g");

/** These load a bundle that would keep its state, or leave listeners on the process. */
const NEEDS_OWN_PROCESS = ["demo", "ui", "worker", "mcp", "--queue"];

/** Node reads its own variables only when it starts. */
export const canUsePool = (args, env) =>
  !IS_TIMED &&
  !args.some((arg) => NEEDS_OWN_PROCESS.includes(arg)) &&
  !Object.keys(env).some((name) => name.startsWith("NODE_"));

const idle = [];

/** Gives what `execa` would: a promise of the result, with `kill`. */
export function runInPool(args, { cwd, env }) {
  const server = idle.pop() ?? startServer();
  const output = { stdout: "", stderr: "", all: "" };
  let running = true;
  const result = new Promise((resolve) => {
    const end = (exitCode, signal) => {
      running = false;
      for (const stream of [server.stdout, server.stderr]) stream.removeAllListeners("data");
      server.off("close", end);
      const texts = Object.entries(output).map(([name, text]) => [name, text.replace(ENDING, "").replace(/\n$/, "")]);
      const command = `rounds ${args.join(" ")}`;
      resolve({ ...Object.fromEntries(texts), exitCode: exitCode ?? undefined, signal: signal ?? undefined, command });
    };
    server.on("close", end);
    for (const name of ["stdout", "stderr"]) {
      server[name].on("data", (text) => {
        output[name] += text;
        output.all += text;
        const [code, otherCode] = [output.stdout, output.stderr].map((text) => [...text.matchAll(ENDING)][0]?.[1]);
        if (!code || !otherCode) return;
        end(Number(code));
        idle.push(server);
      });
    }
  });
  server.send({ argv: [process.execPath, ROUNDS, ...args], cwd, env, endMark: END_MARK });
  return Object.assign(result, { kill: (signal) => running && server.kill(signal) });
}

/** It ends by itself when this process does. */
function startServer() {
  const server = spawn(process.execPath, [...V8_FLAGS, SERVER], { env: {}, stdio: ["ignore", "pipe", "pipe", "ipc"] });
  for (const stream of [server.stdout, server.stderr]) stream.setEncoding("utf8");
  return server.on("exit", () => idle.includes(server) && idle.splice(idle.indexOf(server), 1));
}
