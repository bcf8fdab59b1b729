import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { ifPossible, readOrEmpty } from "../files/files.ts";
import { realPath } from "../files/folders.ts";

/** The ends of the sandboxes' own network proxies, each of which asks for its token. */
const PROXY_SOCKET = /\/(claude-(http|socks)|srt)-[^/]*(\/[^/]*)?$/;
const RUN_DEPTH = 2;

/**
 * The Unix sockets through which sandboxed code could command a service of this machine, such as Docker or D-Bus.
 * Linux cannot filter sockets by path, and forbidding them all would break tsx, Chromium and Python's multiprocessing,
 * so each one that is there is hidden. macOS filters by path, and needs no list.
 */
export function hostSockets(): string[] {
  if (process.platform !== "linux") return [];
  const bound = readOrEmpty("/proc/net/unix").match(/(?<=\d )\/.*/g) ?? [];
  // A socket that is mounted into a container is not in the container's own table.
  const named = [process.env.SSH_AUTH_SOCK, process.env.DOCKER_HOST?.replace("unix://", "")].flatMap(
    (path) => path ?? [],
  );
  const all = new Set([...bound, ...named, ...socketsBelow("/run", RUN_DEPTH)]);
  const live = [...all].filter((path) => !PROXY_SOCKET.test(path) && ifPossible(() => statSync(path).isSocket()));
  return [...new Set(live.map(realPath))];
}

function socketsBelow(folder: string, depth: number): string[] {
  return (ifPossible(() => readdirSync(folder, { withFileTypes: true })) ?? []).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return depth > 1 ? socketsBelow(path, depth - 1) : [];
    // A mount point is listed with the type of the file below it.
    return entry.isSocket() || entry.name.endsWith(".sock") ? [path] : [];
  });
}

/** Whether a server on this machine listens on the port. It only reads the kernel's table. */
export function hostListensOn(port: number): boolean {
  const listening = new RegExp(`:${port.toString(16).toUpperCase().padStart(4, "0")} 0+:0000 0A `);
  return ["tcp", "tcp6"].some((table) => listening.test(readOrEmpty(`/proc/net/${table}`)));
}
