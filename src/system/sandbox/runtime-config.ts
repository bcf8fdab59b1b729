import type { SandboxPolicy } from "./policy.ts";
import { LOGIN, maskedFiles } from "./registry-logins.ts";

/** The policy in the shape that `@anthropic-ai/sandbox-runtime` and Claude Code's `sandbox` setting share. */
export function runtimeConfig({ write, readOnly, hidden, logins, sockets, hosts, tmp, area }: SandboxPolicy) {
  const onLinux = process.platform === "linux";
  const masked = maskedFiles(logins);
  const denyRead = [...hidden.filter((path) => !masked.includes(path)), ...sockets];
  return {
    filesystem: { allowWrite: write, denyWrite: readOnly, denyRead },
    network: {
      allowedDomains: hosts,
      deniedDomains: [],
      strictAllowlist: true,
      allowLocalBinding: true,
      ...(onLinux ? { allowAllUnixSockets: true } : { allowUnixSockets: area.inPlace ? [tmp] : [tmp, area.top] }),
    },
    credentials: { files: masked.map(maskEntry) },
    // On macOS, pip, go and cargo verify certificates through the system's trust service.
    enableWeakerNetworkIsolation: !onLinux,
  };
}

/** If `injectHosts` were left out, the proxy could put the real login back into requests to every allowed host. */
const maskEntry = (path: string) => ({
  path,
  mode: "mask" as const,
  extract: LOGIN.source,
  onExtractNoMatch: "deny" as const,
  injectHosts: [],
});
