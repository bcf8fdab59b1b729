import type { SandboxPolicy } from "./policy.ts";

/** The policy in the shape that `@anthropic-ai/sandbox-runtime` and Claude Code's `sandbox` setting share. */
export function runtimeConfig({ write, readOnly, hidden, sockets, hosts, tmp, area }: SandboxPolicy) {
  const onLinux = process.platform === "linux";
  return {
    filesystem: { allowWrite: write, denyWrite: readOnly, denyRead: [...hidden, ...sockets] },
    network: {
      allowedDomains: hosts,
      deniedDomains: [],
      strictAllowlist: true,
      allowLocalBinding: true,
      ...(onLinux ? { allowAllUnixSockets: true } : { allowUnixSockets: area.inPlace ? [tmp] : [tmp, area.top] }),
    },
    // On macOS, pip, go and cargo verify certificates through the system's trust service.
    enableWeakerNetworkIsolation: !onLinux,
  };
}
