import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { SandboxGrants } from "../../core/protocol/settings/sandbox.ts";
import { digest } from "../files/digest.ts";
import { ifPossible } from "../files/files.ts";
import { isInside, realPath } from "../files/folders.ts";
import { packageCaches } from "./caches.ts";
import { credentialFiles } from "./credentials.ts";
import { type NpmLogin, npmLogin } from "./npm-login.ts";
import { makePlaceholders, removePlaceholders } from "./placeholders.ts";
import { isLoopback } from "./prelude.ts";
import { registryHosts } from "./registries.ts";
import { hostSockets } from "./sockets.ts";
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
  /** Set if the `.npmrc` is among the hidden files. */
  npmLogin?: NpmLogin;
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
  const login = npmLogin();
  const withheld = login && !granted.includes(login.file) ? login : undefined;
  const readOnly = [...area.readOnly, ...request.protect.map(realPath), ...(writesFolder ? [] : [area.top])];
  // A granted `.npmrc` stays read-only, as it can name programs that npm would later run outside the sandbox.
  if (login && !withheld) readOnly.push(login.file);
  const isOwn = (socket: string): boolean =>
    socket.includes(`/${TMP_PREFIX}`) || (!area.inPlace && isInside(area.top, socket));
  return {
    area,
    tmp,
    write,
    // The sandbox would put a placeholder where a read-only path is missing.
    readOnly: [...new Set(readOnly)].filter(existsSync),
    hidden: [...credentialFiles().filter((path) => !granted.includes(path)), ...(withheld ? [withheld.file] : [])],
    npmLogin: withheld,
    sockets: hostSockets().filter((socket) => !isOwn(socket)),
    hosts: [...new Set([...registryHosts(request.registries ?? []), ...grants.domains])],
    passEnv: grants.env,
    env: {
      // Node's own fetch takes the proxy only if told to, and some versions then warn at every start.
      ...(grants.domains.some((host) => !isLoopback(host)) && { NODE_USE_ENV_PROXY: "1" }),
      ...(withheld && { npm_config_userconfig: npmrcIn(tmp), NPM_CONFIG_USERCONFIG: npmrcIn(tmp) }),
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
  if (policy.npmLogin) writeFileSync(npmrcIn(policy.tmp), policy.npmLogin.settings);
  for (const folder of policy.write) ifPossible(() => mkdirSync(folder, { recursive: true }));
  makePlaceholders(policy.placeholders ?? []);
}

export function closeFolders({ tmp, placeholders = [] }: SandboxPolicy): void {
  removeFolder(tmp);
  removePlaceholders(placeholders);
}

export const removeFolder = (path: string): void => ifPossible(() => rmSync(path, { recursive: true, force: true }));
