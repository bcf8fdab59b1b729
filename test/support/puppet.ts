// A program whose logic is a function of the test's. Its process is a shell that runs the lines that the function sends it
// over loopback. So it has a real folder, environment, input, output and exit, and starts in a few milliseconds.
//
//   const script = await puppet(async (self) => {
//     await self.print(`${self.env.ROUNDS_AGENT} has read ${await self.output("cat")}`);
//     return 0;   // the exit code
//   });
//   writeFileSync(path, script, { mode: 0o755 });
//
// Once the process is killed, the function's next call never returns. An error that it throws fails the test.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { shellWords } from "../../src/core/protocol/text/shell-words.ts";
import { FAST_TMP, scratchFolder } from "./scratch.ts";

/** Gives the program's text. `prelude` is shell code that runs first. */
export async function puppet(act, prelude = "") {
  const folder = scratchFolder("rounds-puppet-", FAST_TMP);
  const [sockets, faults] = [[], []];
  const server = createServer({ noDelay: true }, async (socket) => {
    const outputFile = join(folder, `${sockets.push(socket)}`);
    socket.on("error", () => {});
    try {
      socket.end(`exit ${(await act(await control(socket, outputFile))) ?? 0}\0`);
    } catch (fault) {
      faults.push(fault);
      socket.end("exit 1\0");
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
    if (faults.length > 0) throw faults[0];
  });
  return `#!/bin/bash
${prelude}
exec 3<>/dev/tcp/127.0.0.1/${server.address().port}
while IFS= read -r -d '' line <&3; do eval "$line"; echo >&3; done
`;
}

async function control(socket, outputFile) {
  const run = (line) => new Promise((done) => socket.once("data", done).write(`${line}\0`));
  /** Runs shell lines, and gives what they print. */
  const output = async (lines) => {
    await run(`{ ${lines}\n} > ${shellWords([outputFile])} 2>&1 3>&-`);
    return readFileSync(outputFile, "utf8");
  };
  const [cwd, count, ...words] = (await output(`printf '%s\\0' "$PWD" $# "$@"; env -0`)).split("\0").slice(0, -1);
  const args = words.splice(0, Number(count));
  const env = Object.fromEntries(words.map((entry) => entry.split(/=(.*)/s, 2)));
  return { cwd, args, env, output, print: (line) => run(shellWords(["printf", "%s\\n", line])) };
}
