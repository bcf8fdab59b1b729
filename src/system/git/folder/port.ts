import { randomInt } from "node:crypto";
import { createServer } from "node:net";

/** Above the ports that services use, and below those that the system hands out itself. */
const [FIRST, BLOCKS, BLOCK] = [20_000, 1200, 10];

/** A free port that is not among `taken`. The next nine are not given out either, for projects that count up from `PORT`. */
export async function choosePort(taken: () => (number | undefined)[]): Promise<number> {
  for (;;) {
    const port = FIRST + randomInt(BLOCKS) * BLOCK;
    if (!(await isInUse(port)) && !taken().includes(port)) return port;
  }
}

function isInUse(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const server = createServer().on("error", (error: NodeJS.ErrnoException) => resolve(error.code === "EADDRINUSE"));
    server.listen(port, "127.0.0.1", () => server.close(() => resolve(false)));
  });
}
