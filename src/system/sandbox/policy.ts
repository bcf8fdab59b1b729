import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { SandboxGrants } from "../../core/protocol/settings/sandbox.ts";
import { digest } from "../files/digest.ts";
import { ifPossible } from "../files/files.ts";
import { isInside, realPath } from "../files/folders.ts";
import { packageCaches } from "./caches.ts";
import { credentialFiles } from "./credentials.ts";
import { makePlaceholders, removePlaceholders } from "./placeholders.ts";
import { isLoopback } from "./prelude.ts";
import { registryHosts } from "./registries.ts";
import { npmrcWithoutLogins, type RegistryLogin, registryLogins } from "./registry-logins.ts";
import { hostSockets } from "./sockets.ts";
import { npmrcPath } from "./tool-folders.ts";
import { type WorkArea, workArea } from "./work-area.ts";

/** What sandboxed code may do. A provider's sandbox and the one for the bot's commands are both set from it. */
export interface SandboxPolicy {
  area: WorkArea;
  /** The private `TMPDIR`. */
  tmp: string;
  /** Every folder that may be written. */
  write: string[];
  /** Exceptions to `write`. */
  readOnly: string[];
  /** Credentials, which can be neither read nor written. */
  hidden: string[];
  /** The Unix sockets of this machine's services, which are hidden too. */
  sockets: string[];
  /** The hosts that may be reached, each with an optional port. */
  hosts: string[];
  /** Secret-looking variables to let in. */
  passEnv: string[];
  /** Set inside the sandbox only, since a `PATH` into the work folder must not choose the programs that start it. */
  env: Record<string, string>;
  /** The package managers' settings among `hidden`. A sandbox that can mask files shows those that are `maskable`. */
  logins: RegistryLogin[];
  /** Missing paths that get an empty placeholder while the sandbox is open. */
  placeholders?: string[];
}

export interface PolicyRequest {
  cwd: string;
  /** The user's own project folder. */
  project: string;
  /** From `projectRegistries`. */
  registries?: string[];
  grants: SandboxGrants;
  /** Folders of rounds' own that nothing sandboxed may write. */
  protect: string[];
  /** Names the private `TMPDIR`. Sandboxes that run at the same time need different ones. */
  owner: string;
  /** False for a read-only turn. */
  writesFolder: boolean;
  write?: string[];
  env?: Record<string, string>;
}

const TMP_PREFIX = "rounds-box-";

const npmrcIn = (tmp: string): string => join(tmp, ".npmrc");

/** Has no side effects. `openFolders` creates the folders that the policy names. */
export function sandboxPolicy(request: PolicyRequest): SandboxPolicy {
  const { project, grants, writesFolder } = request;
  const area = workArea(request.cwd, project);
  const tmp = join(shortTmp(), TMP_PREFIX + digest(request.owner).slice(0, 10));
  const granted = grants.write.map((path) => realPath(resolve(project, path.replace(/^~(?=\/|$)/, homedir()))));
  const extra = (request.write ?? []).map(realPath);
  const write = [tmp, ...extra, ...(writesFolder ? [area.top, ...packageCaches(), ...granted] : [])];
  const allLogins = registryLogins();
  const logins = allLogins.filter(({ file, maskable, hideable }) => (maskable || hideable) && !granted.includes(file));
  const copiesNpmrc = logins.some(({ file }) => file === realPath(npmrcPath()));
  const readOnly = [...area.readOnly, ...request.protect.map(realPath), ...(writesFolder ? [] : [area.top])];
  // A granted settings file stays read-only, as it can name programs that its tool would later run outside the sandbox.
  readOnly.push(...allLogins.map(({ file }) => file).filter((file) => granted.includes(file)));
  const isOwn = (socket: string): boolean =>
    socket.includes(`/${TMP_PREFIX}`) || (!area.inPlace && isInside(area.top, socket));
  return {
    area,
    tmp,
    write,
    // The sandbox would put a placeholder where a read-only path is missing.
    readOnly: [...new Set(readOnly)].filter(existsSync),
    hidden: [...credentialFiles().filter((path) => !granted.includes(path)), ...logins.map(({ file }) => file)],
    logins,
    sockets: hostSockets().filter((socket) => !isOwn(socket)),
    hosts: [...new Set([...registryHosts(request.registries ?? []), ...grants.domains])],
    passEnv: grants.env,
    env: {
      // Node's own fetch takes the proxy only if told to, and some versions then warn at every start.
      ...(grants.domains.some((host) => !isLoopback(host)) && { NODE_USE_ENV_PROXY: "1" }),
      ...(copiesNpmrc && { npm_config_userconfig: npmrcIn(tmp), NPM_CONFIG_USERCONFIG: npmrcIn(tmp) }),
      ...request.env,
    },
  };
}

/** The temporary folder, unless a sandbox cannot see it: on Linux it has a `/dev` of its own, without `/dev/shm`. */
export function visibleTmp(): string {
  const usual = realPath(tmpdir());
  return usual.startsWith("/dev/") ? realPath("/tmp") : usual;
}

/** A socket path is limited to about 100 bytes, and the usual temporary folder on macOS would use half of them. */
const shortTmp = (): string => (Buffer.byteLength(visibleTmp()) <= 32 ? visibleTmp() : realPath("/tmp"));

/** Empties the private `TMPDIR`, and makes the other writable folders: on Linux only one that exists can be opened. */
export function openFolders(policy: SandboxPolicy): void {
  removeFolder(policy.tmp);
  // Not recursive, so that it fails if another user has taken the name.
  mkdirSync(policy.tmp, { mode: 0o700 });
  if (policy.env.npm_config_userconfig === npmrcIn(policy.tmp))
    writeFileSync(npmrcIn(policy.tmp), npmrcWithoutLogins());
  for (const folder of policy.write) ifPossible(() => mkdirSync(folder, { recursive: true }));
  makePlaceholders(policy.placeholders ?? []);
}

export function closeFolders({ tmp, placeholders = [] }: SandboxPolicy): void {
  removeFolder(tmp);
  removePlaceholders(placeholders);
}

export const removeFolder = (path: string): void => ifPossible(() => rmSync(path, { recursive: true, force: true }));
