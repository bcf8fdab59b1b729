import { readConfig } from "../../core/protocol/settings/read-config.ts";
import { probe } from "../../providers/start/probe.ts";
import { providerAtHand } from "../start/default-team.ts";
import type { Finding } from "./doctor.ts";
import { sandboxFinding } from "./sandbox-finding.ts";

/** What a first run needs of this machine, for a folder that has no workspace yet. */
export async function firstRunFindings(): Promise<Finding[]> {
  const config = readConfig("");
  const provider = providerAtHand({ config, agents: [] });
  const found = await probe(provider, { args: [], env: {} });
  return [
    { subject: "workspace", verdict: "note", text: 'none here yet. A first run makes one: rounds run "your goal"' },
    sandboxFinding(config),
    found.kind === "unusable"
      ? { subject: provider, verdict: "fault", text: found.detail }
      : { subject: provider, verdict: "ok", text: "installed and logged in" },
  ];
}
