import { shellWords } from "../../core/protocol/text/shell-words.ts";
import type { SandboxPolicy } from "./policy.ts";

const LOOPBACK = /^(localhost|127\.0\.0\.1):(\d+)$/;
const PRIVATE_ADDRESS = /^(10|172|192)(\.\d+){3}(:\d+)?$/;

/** Where the sandbox's proxy listens on Linux, inside the sandbox. */
const PROXY_PORT = 3128;

const listening = (port: number): string =>
  `grep -qs ':${port.toString(16).toUpperCase().padStart(4, "0")} 0*:0000 0A' /proc/net/tcp /proc/net/tcp6`;

/** On Linux the library starts the command without waiting for its proxy, so a quick request would be refused. */
export const awaitProxy = (): string =>
  process.platform === "linux" ? `until ${listening(PROXY_PORT)} || ((SECONDS > 5)); do sleep 0.005; done\n` : "";

export const isLoopback = (host: string): boolean => LOOPBACK.test(host);

/** Shell lines that run inside the sandbox, before each command. */
export function preludeOf({ env, hosts }: SandboxPolicy): string {
  const exports = Object.entries(env).map(([name, value]) => shellWords(["export", `${name}=${value}`]));
  // Override the sandbox's no-proxy list, which sends private addresses past the proxy, the only way out.
  const direct = "localhost,127.0.0.1,::1";
  if (hosts.some((host) => PRIVATE_ADDRESS.test(host))) exports.push(`export NO_PROXY=${direct} no_proxy=${direct}`);
  return [...exports, ...(process.platform === "linux" ? forwardLoopback(hosts) : []), ""].join("\n");
}

/** On Linux the sandbox has a loopback of its own, so each allowed port of the machine's is relayed through the proxy. */
function forwardLoopback(hosts: string[]): string[] {
  const byPort = new Map(hosts.flatMap((host) => (isLoopback(host) ? [[Number(host.split(":")[1]), host]] : [])));
  return [...byPort].map(([port, host]) => {
    const proxy = `PROXY:127.0.0.1:${host},proxyport=${PROXY_PORT},proxyauth=$login`;
    return `[ -z "\${SANDBOX_RUNTIME-}" ] || (
  login=\${HTTP_PROXY#*://}; login=$(printf %s "\${login%@*}" | sed 's/%3D/=/g; s/%2B/+/g; s,%2F,/,g')
  socat TCP-LISTEN:${port},bind=127.0.0.1,fork,reuseaddr "${proxy}" </dev/null >/dev/null 2>&1 &
  while kill -0 $! 2>/dev/null && ! { ${listening(port)} && ${listening(PROXY_PORT)}; }; do sleep 0.01; done
)`;
  });
}
