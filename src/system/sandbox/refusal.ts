import { homedir } from "node:os";
import { dirname, join, relative } from "node:path";
import type { SandboxGrant } from "../../core/protocol/settings/sandbox.ts";
import { isInside, realPath } from "../files/folders.ts";
import { withheldVariables } from "./credentials.ts";
import type { SandboxPolicy } from "./policy.ts";
import { hostListensOn } from "./sockets.ts";

/** Something that the sandbox denied a command. */
export type Refusal =
  /** With its port, if that is unusual. `direct`: the host is open, but the program does not use the proxy. */
  | { kind: "host"; host: string; direct?: true }
  /** A write. `folder` is what would have to be opened, unless the path must stay protected. */
  | { kind: "path"; path: string; folder?: string }
  /** A server on this machine's loopback, such as a database. */
  | { kind: "loopback"; port?: number }
  /** A service's Unix socket, such as Docker's. */
  | { kind: "socket"; path: string }
  /** The registry login in this file. */
  | { kind: "login"; file: string }
  | { kind: "variable"; name: string };

const DENIED_HOST = /deny network-outbound (\S+):(\d+) /g;
/** There is no DNS in the sandbox. Reserved names are excluded, since tests fail to resolve those on purpose. */
const NO_DNS =
  /(?:getaddrinfo EAI_AGAIN|Could not resolve host:) ((?:[\w-]+\.)+(?!invalid\b|test\b|example\b)[a-z]+)(?![\w.-])/g;
const DENIED_WRITE =
  process.platform === "linux" ? /^.*(EROFS|read-only file system).*/gim : /^.*(EPERM|operation not permitted).*/gim;
const ABSOLUTE_PATH = /['"‘`](\/[^'"’`]+)['"’`]|(?<=\s)(\/[^\s:,'"]+)/g;
const NO_CONNECTION = /^.*(ECONNREFUSED|connection refused|(failed to|could ?n.t|can.t|cannot) (connect|reach)).*/gim;
const LOOPBACK_PORT = /(?:localhost|127\.0\.0\.1|::1)\W+(?:port\W+)?(\d{2,5})\b/g;
const NO_DOCKER = /docker\.sock|connect to the docker|container runtime strategy|valid docker environment/i;
const REGISTRY_LOGIN = /^(NPM|NODE_AUTH|YARN|BUN|PIP|UV|POETRY|CARGO)_/i;

/** Reads the output of a failed command. The OS reports a refusal only to the program, so its errors are the evidence. */
export function refusalsIn(output: string, policy: SandboxPolicy): Refusal[] {
  const all = [...hostsIn(output, policy), ...socketsIn(output, policy), ...loopbacksIn(output, policy)];
  all.push(...pathsIn(output, policy), ...variablesIn(output, policy), ...loginsIn(output, policy));
  return [...new Map(all.map((refusal) => [JSON.stringify(refusal), refusal])).values()];
}

/** The setting that fixes a refusal. `command` is the command's name as `sandbox.outside` would list it. */
export function remedyFor(refusal: Refusal, command: string): SandboxGrant {
  const grant = refusal.kind === "loopback" ? undefined : grantFor(refusal);
  return grant ?? { key: "outside", value: command };
}

/** What would let this through and keep the sandbox, if anything can. */
export function grantFor(refusal: Refusal): SandboxGrant | undefined {
  switch (refusal.kind) {
    case "host":
      return refusal.direct ? undefined : { key: "domains", value: refusal.host };
    case "loopback":
      return refusal.port ? { key: "domains", value: `localhost:${refusal.port}` } : undefined;
    case "path":
      return refusal.folder ? { key: "write", value: refusal.folder } : undefined;
    case "login":
      return { key: "write", value: refusal.file };
    case "variable":
      return { key: "env", value: refusal.name };
    case "socket":
      return undefined;
  }
}

/** Worded to follow "the sandbox refused". */
export function describeRefusal(refusal: Refusal): string {
  switch (refusal.kind) {
    case "host":
      return `a connection to ${refusal.host}`;
    case "loopback":
      return `a connection to localhost${refusal.port ? `:${refusal.port}` : ""}`;
    case "path":
      return `a write to ${refusal.path}`;
    case "socket":
      return `the socket ${refusal.path}`;
    case "login":
      return `the login in ${refusal.file}`;
    case "variable":
      return `the variable ${refusal.name}`;
  }
}

function hostsIn(output: string, { hosts }: SandboxPolicy): Refusal[] {
  const denied = [...output.matchAll(DENIED_HOST)].map(([, host = "", port = ""]) =>
    ["80", "443"].includes(port) ? host : `${host}:${port}`,
  );
  const unresolved = [...output.matchAll(NO_DNS)].map(([, host = ""]) => host);
  return [...denied, ...unresolved].map((host) => ({
    kind: "host",
    host,
    ...(hosts.includes(host) && { direct: true }),
  }));
}

function socketsIn(output: string, { sockets }: SandboxPolicy): Refusal[] {
  const named = sockets.filter((path) => output.includes(path));
  const paths = named.length === 0 && NO_DOCKER.test(output) ? ["/var/run/docker.sock"] : named;
  return paths.map((path) => ({ kind: "socket", path }));
}

/** Only Linux keeps the machine's loopback out. A port that nothing listens on would be refused anywhere. */
function loopbacksIn(output: string, { hosts }: SandboxPolicy): Refusal[] {
  const lines = process.platform === "linux" ? (output.match(NO_CONNECTION) ?? []).join("\n") : "";
  const ports = [...lines.matchAll(LOOPBACK_PORT)].map(([, port]) => Number(port));
  // Python's "connection refused" error names no address.
  if (ports.length === 0) return lines.includes("[Errno 111]") ? [{ kind: "loopback" }] : [];
  const isOpen = (port: number): boolean => hosts.includes(`localhost:${port}`) || hosts.includes(`127.0.0.1:${port}`);
  return ports.flatMap((port) => (hostListensOn(port) && !isOpen(port) ? [{ kind: "loopback", port }] : []));
}

function pathsIn(output: string, policy: SandboxPolicy): Refusal[] {
  const within = (folders: string[], path: string): boolean => folders.some((folder) => isInside(folder, path));
  return (output.match(DENIED_WRITE) ?? []).flatMap((line): Refusal[] => {
    // In a shell's error, the first path is the shell itself and the last is the file.
    const [, quoted, bare] = [...line.matchAll(ABSOLUTE_PATH)].at(-1) ?? [];
    const named = quoted ?? bare;
    const path = named && realPath(named);
    if (!path) return [];
    if (within([...policy.readOnly, ...policy.hidden], path)) return [{ kind: "path", path }];
    return within(policy.write, path) ? [] : [{ kind: "path", path, folder: folderToOpen(path, policy) }];
  });
}

/** Where tools keep one folder each, below the home folder. */
const TOOL_FOLDER = /^(\.cache|\.config|\.local\/(share|state)|Library\/[^/]+)\/[^/]+|^\.(?!local\b)[^/]+(?=\/)/;

/** The tool's own folder, or else the file's. Never the home folder, nor one that holds something protected. */
function folderToOpen(path: string, { readOnly, hidden }: SandboxPolicy): string | undefined {
  const home = realPath(homedir());
  const tools = isInside(home, path) ? TOOL_FOLDER.exec(relative(home, path))?.[0] : undefined;
  const folder = tools ? join(home, tools) : dirname(path);
  const checkouts = readOnly.filter((kept) => kept.endsWith("/.git")).map(dirname);
  if ([home, ...readOnly, ...hidden].some((kept) => isInside(folder, kept))) return undefined;
  if (checkouts.some((checkout) => checkout !== home && isInside(checkout, folder))) return undefined;
  return fromHome(folder);
}

function fromHome(path: string): string {
  const home = realPath(homedir());
  return isInside(home, path) ? `~/${relative(home, path)}` : path;
}

/** Without a login, npm's own registry answers that a private package, which always has a scope, does not exist. */
function loginsIn(output: string, { logins }: SandboxPolicy): Refusal[] {
  const needsLogin =
    /\b(E40[13]|ENEEDAUTH|ERR_PNPM_FETCH_40[13])\b|401 Unauthorized|(404|Not found).*\/@[\w.-]+(%2f|\/)|\/@[\w.-]+(%2f|\/).*(404|Not found)/i;
  return needsLogin.test(output) ? logins.map(({ file }) => ({ kind: "login", file: fromHome(file) })) : [];
}

function variablesIn(output: string, { passEnv }: SandboxPolicy): Refusal[] {
  const words = new Set(output.match(/\w+/g));
  const noLogin = /\bE401\b|\b401\b.*unauthorized|unauthorized.*\b401\b/i.test(output);
  return withheldVariables(process.env, passEnv)
    .filter((name) => words.has(name) || (noLogin && REGISTRY_LOGIN.test(name)))
    .map((name) => ({ kind: "variable", name }));
}
