import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { isOnPath } from "./programs.ts";

export type SandboxSupport =
  | { kind: "works" }
  /** `reason` is a clause, such as "socat is not installed". `fix` is a shell line, where one is known. */
  | { kind: "unavailable"; reason: string; fix?: string };

const TRIAL_TIMEOUT_MS = 10_000;
const LINUX_PACKAGES = { bwrap: "bubblewrap", socat: "socat", bash: "bash" };
const INSTALLERS = {
  "apt-get": "apt-get install",
  dnf: "dnf install",
  pacman: "pacman -S",
  zypper: "zypper install",
  apk: "apk add",
};
/** Ubuntu 24.04 and later forbid the namespaces that bubblewrap needs while this is 1. */
const APPARMOR_SWITCH = "kernel.apparmor_restrict_unprivileged_userns";

/** By `PATH`. The result is a fact of the machine, so every workspace and run of the process shares it. */
const trials = new Map<string, SandboxSupport>();

/** Whether the OS sandbox works on this machine. It runs one sandboxed command, once for each process. */
export function sandboxSupport(path = process.env.PATH ?? ""): SandboxSupport {
  const support = trials.get(path) ?? trial(path);
  trials.set(path, support);
  return support;
}

function trial(path: string): SandboxSupport {
  if (process.platform === "darwin")
    return attempt("/usr/bin/sandbox-exec", ["-p", "(version 1)(allow default)", "/usr/bin/true"], path);
  if (process.platform !== "linux") return { kind: "unavailable", reason: `there is none for ${process.platform}` };

  const isInstalled = (program: string): boolean => isOnPath(program, path);
  const missing = Object.entries(LINUX_PACKAGES).flatMap(([program, name]) => (isInstalled(program) ? [] : [name]));
  if (missing.length > 0) {
    const [, install = INSTALLERS["apt-get"]] = Object.entries(INSTALLERS).find(([name]) => isInstalled(name)) ?? [];
    const reason = `${missing.join(" and ")} ${missing.length > 1 ? "are" : "is"} not installed`;
    return { kind: "unavailable", reason, fix: `sudo ${install} ${missing.join(" ")}` };
  }
  const walls = "--unshare-user --unshare-pid --unshare-net --ro-bind / / --dev /dev --proc /proc".split(" ");
  const support = attempt("bwrap", [...walls, "/bin/sh", "-c", ":"], path);
  return support.kind === "unavailable" && existsSync(`/proc/sys/${APPARMOR_SWITCH.replace(".", "/")}`)
    ? { ...support, fix: `sudo sysctl -w ${APPARMOR_SWITCH}=0` }
    : support;
}

function attempt(file: string, args: string[], path: string): SandboxSupport {
  const options = { env: { PATH: path }, cwd: "/", encoding: "utf8", timeout: TRIAL_TIMEOUT_MS } as const;
  const { status, stderr, error } = spawnSync(file, args, options);
  if (status === 0) return { kind: "works" };
  const detail = error?.message ?? (stderr.trim().split("\n")[0] || `exit code ${status}`);
  return { kind: "unavailable", reason: `a trial failed (${detail})` };
}

/** For a support that is `unavailable`: the cause and the way out, as a sentence or two. */
export function describeUnavailable({ reason, fix }: Extract<SandboxSupport, { kind: "unavailable" }>): string {
  return `The sandbox does not work here: ${reason}.${fix ? ` To get it, run \`${fix}\`.` : ""}`;
}
