import { staffOf } from "../../core/board/team.ts";
import { Failure } from "../../core/protocol/failure.ts";
import { counted } from "../../core/protocol/text/amounts.ts";
import { untrustedPowers } from "../../engine/start/trust.ts";
import { loadState } from "../../store/journal/history.ts";
import { checkMirror } from "../../store/journal/mirror.ts";
import { loadSettings } from "../../store/settings.ts";
import { findWorkspace, NoWorkspace } from "../../store/workspace.ts";
import { repoOf } from "../repo.ts";
import { looseRoleNotes } from "../team/loose-roles.ts";
import { firstRunFindings } from "./first-run-findings.ts";
import { providerFindings } from "./provider-findings.ts";
import { sandboxFinding } from "./sandbox-finding.ts";

export interface Finding {
  subject: string;
  verdict: "ok" | "note" | "fault";
  text: string;
}

/** Looks at everything that a run needs, without a model request. */
export async function doctor(): Promise<Finding[]> {
  const findings: Finding[] = [{ subject: "node", verdict: "ok", text: process.version }];
  const examine = async <T>(
    subject: string,
    probe: () => T | Promise<T>,
    say: (found: T) => Omit<Finding, "subject"> | string,
  ): Promise<T | undefined> => {
    try {
      const found = await probe();
      const said = say(found);
      findings.push({ subject, ...(typeof said === "string" ? { verdict: "ok", text: said } : said) });
      return found;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      if (error instanceof NoWorkspace) findings.push(...(await firstRunFindings()));
      else findings.push({ subject, verdict: "fault", text: error.message });
      return undefined;
    }
  };

  const workspace = await examine("workspace", findWorkspace, ({ root }) => root);
  if (!workspace) return findings;
  const journal = (): number => {
    const { position } = loadState(workspace);
    checkMirror(workspace, position);
    return position.seq;
  };
  await examine("journal", journal, (seq) => counted(seq, "commit"));
  const repo = await examine(
    "git",
    () => repoOf(workspace),
    (found) => found?.top ?? { verdict: "note", text: "not a git repository: no task diffs, undo or worktrees" },
  );
  const settings = await examine(
    "team",
    () => loadSettings(workspace),
    ({ team }) =>
      staffOf(team).join(", ") || { verdict: "note", text: "no agents yet. Add one with: rounds agent add NAME" },
  );
  for (const text of looseRoleNotes(workspace)) findings.push({ subject: "team", verdict: "note", text });
  if (!settings) return findings;

  findings.push(sandboxFinding(settings.config));
  const trusted = !(await untrustedPowers(workspace, settings, repo));
  if (!trusted)
    findings.push({
      subject: "commands",
      verdict: "note",
      text: "they came from elsewhere, so the next run asks you to confirm them",
    });
  return [...findings, ...(await providerFindings(workspace, settings, trusted))];
}
