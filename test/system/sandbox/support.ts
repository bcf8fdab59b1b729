import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished, test } from "vitest";
import { sandboxSupport } from "../../../src/system/sandbox/support.ts";

/** Skipped on a machine that has no sandbox, unless `.ci/run` has asked that none be skipped. */
export const sandboxTest = test.skipIf(sandboxSupport().kind !== "works" && !process.env.ROUNDS_TEST_SANDBOX);

/** A server that answers every request with `text`. It gives its port, or listens on a socket's path. */
export async function serve(text, socket?) {
  const server = createServer((_, response) => response.end(text));
  await once(socket ? server.listen(socket) : server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return server.address().port;
}
