import { staffOf } from "../../board/team.ts";
import { doubtsAbout } from "../../engine/start/trust.ts";
import { Failure } from "../../protocol/failure.ts";
import { counted } from "../../protocol/text/amounts.ts";
import { loadState } from "../../workspace/journal/history.ts";
import { checkMirror } from "../../workspace/journal/mirror.ts";
import { readSetup } from "../../workspace/setup.ts";
import { findWorkspace } from "../../workspace/workspace.ts";
import { repoOf } from "../fold.ts";
import { providerFindings } from "./provider-findings.ts";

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
    look: () => T | Promise<T>,
    say: (found: T) => Omit<Finding, "subject"> | string,
  ): Promise<T | undefined> => {
    try {
      const found = await look();
      const said = say(found);
      findings.push({ subject, ...(typeof said === "string" ? { verdict: "ok", text: said } : said) });
      return found;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      findings.push({ subject, verdict: "fault", text: error.message });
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
  const setup = await examine(
    "team",
    () => readSetup(workspace),
    ({ team }) =>
      staffOf(team).join(", ") || { verdict: "note", text: "no agents yet. Add one with: rounds agent add NAME" },
  );
  if (!setup) return findings;

  const trusted = !(await doubtsAbout(workspace, setup, repo));
  if (!trusted)
    findings.push({
      subject: "commands",
      verdict: "note",
      text: "they came from elsewhere, so the next run asks you to confirm them",
    });
  return [...findings, ...(await providerFindings(workspace, setup, trusted))];
}
