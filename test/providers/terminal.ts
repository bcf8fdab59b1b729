import { stripVTControlCharacters } from "node:util";

/** Runs a shell line in a scratch project on a pseudo-terminal, which util-linux's `script` provides. */
export function onTerminal(p, line) {
  const env = { TERM: "xterm-256color" };
  const child = p.exec("script", ["-qec", `stty rows 40 cols 160; ${line}`, "/dev/null"], { stdin: "pipe", env });
  let output = "";
  child.stdout.on("data", (chunk) => {
    output += chunk;
  });
  return {
    screen: () => stripVTControlCharacters(output),
    type: (keys) => child.stdin.write(keys),
    /** Presses Ctrl-C until the program has gone: some ask for it twice. */
    leave() {
      const pressing = setInterval(() => child.stdin.write("\x03"), 300);
      return child.finally(() => clearInterval(pressing));
    },
  };
}
