import { probe } from "../../providers/start/probe.ts";
import { loadSettings } from "../../store/settings.ts";
import type { Workspace } from "../../store/workspace.ts";
import { providerSettings } from "../../turns/provider-settings.ts";
import { providerFindings } from "../install/provider-findings.ts";
import type { TeamChoice } from "../start/apply-start.ts";
import { planFor } from "./start-run.ts";

/**
 * What would keep the start screen's team from taking turns, such as a CLI that is missing or logged out. It starts
 * each CLI, which is slow, so the page reads it apart from the screen. It makes no model request.
 */
export async function teamFaults(workspace: Workspace, choice: TeamChoice = "default"): Promise<string[]> {
  const plan = await planFor(workspace, { request: {} });
  if (!plan) return [];
  const settings = loadSettings(workspace);
  const trusted = plan.powers.length === 0;
  if (plan.team.kind !== "new" || choice === "recruiter") {
    const findings = await providerFindings(workspace, settings, trusted);
    return findings.flatMap(({ verdict, subject, text }) => (verdict === "fault" ? [`${subject}: ${text}`] : []));
  }
  // An unconfirmed config could make the probe run a program from the workspace.
  if (!trusted) return [];
  const { provider } = plan.team;
  const found = await probe(provider, providerSettings(workspace, settings.config, provider));
  return found.kind === "unusable" ? [`${provider}: ${found.detail}`] : [];
}
