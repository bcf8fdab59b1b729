// Carries out `rounds` command lines from the built bundle, one after another, for `command-pool.ts`.
//
// Each command gets its own modules, folder and environment, as a new process would. Only V8's compiled code is kept.
const { subscribe } = require("node:diagnostics_channel");
const { load } = require("../../dist/rounds.cjs");

const { main } = load("run");
const children = [];
subscribe("child_process", ({ process: child }) => children.push(child));

process.on("message", ({ argv, cwd, env, endMark }) => {
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);
  process.chdir(cwd);
  process.argv = argv;
  // The command is over when a process of its own would exit: when nothing keeps the event loop alive.
  process.channel.unref();
  process.once("beforeExit", () => finish(endMark));
  main();
});

function finish(endMark) {
  // An exit would close these pipes, which is what the watchdog waits for.
  for (const child of children.splice(0)) child.stdin?.destroy();
  for (const stream of [process.stdout, process.stderr])
    stream.removeAllListeners("error").write(`${endMark}${process.exitCode ?? 0}\n`);
  process.exitCode = undefined;
  process.chdir("/");
  process.channel?.ref();
}
