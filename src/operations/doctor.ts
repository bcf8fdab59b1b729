import { RECRUITER, workers } from "../board/team.ts";
import { doubtsAbout } from "../engine/trust.ts";
import { Failure } from "../protocol/failure.ts";
import type { ProviderName } from "../protocol/role.ts";
import { probe } from "../providers/probe.ts";
import { loadState } from "../workspace/history.ts";
import { checkMirror } from "../workspace/mirror.ts";
import { readSetup, type Setup } from "../workspace/setup.ts";
import { findWorkspace } from "../workspace/workspace.ts";
import { repoOf } from "./fold.ts";

export interface Finding {
  subject: string;
  verdict: "ok" | "note" | "fault";
  text: string;
}

const PAYERS = { "api-key": "an API key pays", subscription: "a subscription pays", none: "nothing to pay" };

/** Looks at everything that a run needs, without a model request. */
export async function doctor(named?: string): Promise<Finding[]> {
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

  const workspace = await examine(
    "workspace",
    () => findWorkspace(named),
    ({ root }) => root,
  );
  if (!workspace) return findings;
  const journal = (): number => {
    const { position } = loadState(workspace);
    checkMirror(workspace, position);
    return position.seq;
  };
  await examine("journal", journal, (seq) => `${seq} commits`);
  const repo = await examine(
    "git",
    () => repoOf(workspace),
    (found) => found?.top ?? { verdict: "note", text: "not a git repository: no task diffs, undo or worktrees" },
  );
  const setup = await examine(
    "team",
    () => readSetup(workspace),
    ({ team }) =>
      workers(team).join(", ") || { verdict: "note", text: "no agents yet. Add one with: rounds agent add NAME" },
  );
  if (!setup) return findings;

  const trusted = !(await doubtsAbout(workspace, setup, repo));
  if (!trusted)
    findings.push({
      subject: "commands",
      verdict: "note",
      text: "they came from elsewhere, so the next run asks you to confirm them",
    });
  for (const provider of providersOf(setup)) {
    // The program that an unconfirmed workspace names is not run.
    const settings = (trusted && setup.config.providers[provider]) || { args: [], env: {} };
    await examine(
      provider,
      () => probe(provider, settings),
      (found) => {
        if (found.kind === "unusable") return { verdict: "fault", text: found.detail };
        const text = `${found.version}, logged in, ${PAYERS[found.payer]}`;
        return found.version === found.tested
          ? text
          : { verdict: "note", text: `${text}; rounds was tested with ${found.tested}` };
      },
    );
  }
  return findings;
}

function providersOf({ agents, team }: Setup): ProviderName[] {
  const names = workers(team).length > 0 ? workers(team) : [RECRUITER];
  const used = agents.filter(({ name }) => names.includes(name)).map(({ provider }) => provider);
  return [...new Set(used)].filter((provider) => provider !== "command" && provider !== "manual");
}
