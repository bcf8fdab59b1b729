import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished, test } from "vitest";
import { NO_GRANTS } from "../../../src/core/protocol/settings/sandbox.ts";
import { sandboxPolicy } from "../../../src/system/sandbox/policy.ts";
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

/** The changes that put a launch of `stage` in the sandbox. */
export const sandboxed = (at, permissions = "sandbox", grants = {}) => ({
  permissions,
  sandbox: sandboxPolicy({
    ...{ cwd: at.project, project: at.project, protect: [at.workspace], owner: at.root },
    grants: { ...NO_GRANTS, ...grants },
    writesFolder: permissions === "sandbox",
  }),
});
