import type { Command } from "commander";
import { taskHistory, withTask } from "../../api/queries/tasks.ts";
import { followTranscript, turnNamed } from "../../api/queries/turns.ts";
import { followRun } from "../../api/run/follow.ts";
import type { Line } from "../../api/text/lines.ts";
import { LogFormatter } from "../../api/text/log-formatter.ts";
import type { Commit } from "../../core/board/event.ts";
import type { State } from "../../core/board/state.ts";
import { statusOf } from "../../core/board/waits.ts";
import { formatTime } from "../../core/protocol/message/file-name.ts";
import { isFinished, isTaskId } from "../../core/protocol/task.ts";
import { readRef } from "../../core/protocol/values.ts";
import { renderTranscript, type TranscriptEntry } from "../../providers/output/transcript.ts";
import { loadState } from "../../store/journal/history.ts";
import { newestCommits } from "../../store/journal/journal-search.ts";
import { findWorkspace, type Workspace } from "../../store/workspace.ts";
import { count, JSON_FLAG } from "../options.ts";
import { attach } from "../run/attach.ts";
import { print, report } from "../terminal.ts";

interface Flags {
  follow?: boolean;
  last: number;
  json?: boolean;
}

export function register(program: Command): void {
  program
    .command("log")
    .description("what has happened, a task's history or a turn's transcript")
    .argument("[what]", "a task's id, a turn's id, or an agent for its latest turn")
    .option("-f, --follow", "go on printing for as long as the run or the turn is live")
    .option("-n, --last <n>", "how many of the journal's commits to show", count, 60)
    .option(...JSON_FLAG)
    .action((what: string | undefined, flags: Flags) =>
      what && !isTaskId(readRef(what))
        ? transcript(findWorkspace(), what, flags)
        : history(findWorkspace(), what, flags),
    );
}

async function history(workspace: Workspace, ref: string | undefined, flags: Flags): Promise<void> {
  const from = loadState(workspace);
  const { state, position } = from;
  const task = ref && withTask(workspace, state, ref).task.id;
  const found = task
    ? taskHistory(workspace, task)
    : newestCommits(workspace, ({ length }) => length >= flags.last).slice(-flags.last);
  const commits = found.filter(({ seq }) => seq <= position.seq);
  const formatter = new LogFormatter(workspace);
  const timed = (commit: Commit, now: State): Line[] =>
    formatter.format(commit, now).map((line) => {
      const time = formatTime(commit.at).slice(5, 19);
      return typeof line === "string" ? `${time} ${line}` : { ...line, text: `${time} ${line.text}` };
    });
  report(flags, { commits }, () => {
    const lines = commits.flatMap((commit) => timed(commit, state));
    return lines.length > 0 ? lines : "Nothing has happened yet.";
  });
  if (!flags.follow) return;

  const part = (commit: Commit, now: State): Commit => (task ? partAbout(commit, now, task) : commit);
  const enough = (now: State): boolean => !!task && isFinished(statusOf(now, task) ?? "done");
  if (!flags.json) {
    await attach(workspace, { from, format: (commit, now) => timed(part(commit, now), now), enough });
    return;
  }
  const printJson = (commit: Commit, now: State): void => {
    const own = part(commit, now);
    if (own.events.length > 0) report(flags, { commits: [own] }, () => []);
  };
  for await (const now of followRun(workspace, from, printJson)) if (enough(now)) return;
}

function partAbout(commit: Commit, state: State, task: string): Commit {
  const events = commit.events.filter((event) =>
    event.kind === "turn-ended"
      ? state.turns.get(event.id)?.task === task
      : JSON.stringify(event).includes(`"${task}"`),
  );
  return { ...commit, events };
}

async function transcript(workspace: Workspace, name: string, flags: Flags): Promise<void> {
  const turn = turnNamed(workspace, name);
  if (!flags.json) print(`Turn ${turn}`);
  await followTranscript(workspace, turn, !!flags.follow, (entries: TranscriptEntry[]) =>
    report(flags, { turn, entries }, () => renderTranscript(entries)),
  );
}
