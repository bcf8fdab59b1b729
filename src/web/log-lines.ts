import type { PastTurn } from "../api/dashboard/run-history.ts";
import type { Line } from "../api/text/lines.ts";
import { LogFormatter, turnName } from "../api/text/log-formatter.ts";
import { describeOutcome, resultOf } from "../core/board/after-turn.ts";
import type { Commit } from "../core/board/event.ts";
import type { State } from "../core/board/state.ts";
import type { Outcome } from "../core/protocol/outcome.ts";
import { callLine } from "../providers/output/call-line.ts";
import { readTranscript } from "../providers/output/transcript.ts";
import { newestCommits } from "../store/journal/journal-search.ts";
import type { Workspace } from "../store/workspace.ts";
import { transcriptPath } from "../turns/launch.ts";

const RECENT_LINES = 10;
const COMMITS_SEARCHED = 60;

export interface LogLine {
  at: number;
  text: string;
  tone?: Exclude<Line, string>["tone"];
}

/** The lines of `rounds log`, without the marks and indents that a terminal needs. */
export function logLines(workspace: Workspace, commits: Commit[], state: State): LogLine[] {
  const formatter = new LogFormatter(workspace);
  return commits.flatMap((commit) =>
    formatter.format(commit, state).map((line) => {
      const { text, tone } = typeof line === "string" ? { text: line, tone: undefined } : line;
      return { at: commit.at, tone, text: text.replace(/^\s*\+ /, "Added ").replace(/^\s*([~!?] )?/, "") };
    }),
  );
}

/** The newest first. */
export function recentLines(workspace: Workspace, state: State): LogLine[] {
  const commits = newestCommits(workspace, ({ length }) => length >= COMMITS_SEARCHED).slice(-COMMITS_SEARCHED);
  const lines = logLines(workspace, commits, state).filter(({ tone }) => tone !== "faint" && tone !== "strong");
  return lines.slice(-RECENT_LINES).reverse();
}

/** `problem` is set unless the turn is live or ended as it should. */
export type DescribedTurn = PastTurn & { name: string; problem?: string };

export function describeTurn(turn: PastTurn): DescribedTurn {
  const { end } = turn;
  return {
    ...turn,
    name: turnName(turn),
    problem: end && resultOf(end) !== "finished" ? describeProblem(end.outcome) : undefined,
  };
}

const describeProblem = (outcome: Outcome): string =>
  outcome.kind === "interrupted" ? "was stopped" : describeOutcome(outcome);

export type Step =
  | { kind: "prompt" | "text"; text: string }
  | { kind: "call"; line: string; text: string }
  | { kind: "result"; text: string; failed: boolean };

/** A turn's briefing, which is its first prompt, and all that followed it. */
export function transcriptSteps(workspace: Workspace, turn: string): { briefing?: string; steps: Step[] } {
  const steps = readTranscript(transcriptPath(workspace, turn)).flatMap((entry): Step[] => {
    if (entry.kind === "tool-call")
      return [
        {
          kind: "call",
          line: callLine(entry.tool, entry.input, workspace.project),
          text: JSON.stringify(entry.input, null, 2),
        },
      ];
    if (entry.kind === "tool-result") return [{ ...entry, kind: "result" }];
    return entry.kind === "prompt" || entry.kind === "text" ? [entry] : [];
  });
  return steps[0]?.kind === "prompt" ? { briefing: steps[0].text, steps: steps.slice(1) } : { steps };
}
