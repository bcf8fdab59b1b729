import type { Command } from "commander";
import type { Commit } from "../../board/event.ts";
import type { State } from "../../board/state.ts";
import { followRun } from "../../operations/follow.ts";
import { taskHistory, withTask } from "../../operations/tasks.ts";
import { followTranscript, turnNamed } from "../../operations/turns.ts";
import { formatTime } from "../../protocol/file-name.ts";
import { isTaskId } from "../../protocol/task.ts";
import { readRef } from "../../protocol/values.ts";
import { renderTranscript, type TranscriptEntry } from "../../providers/transcript.ts";
import { loadState } from "../../workspace/history.ts";
import { newestCommits } from "../../workspace/journal-search.ts";
import { findWorkspace, type Workspace } from "../../workspace/workspace.ts";
import { count, JSON_FLAG } from "../options.ts";
import { Story } from "../show/story.ts";
import { type Line, print, report } from "../terminal.ts";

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
    .option("-n, --last <n>", "how many of the journal's commits to tell", count, 60)
    .option(...JSON_FLAG)
    .action((what: string | undefined, flags: Flags) =>
      what && !isTaskId(readRef(what))
        ? transcript(findWorkspace(), what, flags)
        : history(findWorkspace(), what, flags),
    );
}

async function history(workspace: Workspace, ref: string | undefined, flags: Flags): Promise<void> {
  const { state } = loadState(workspace);
  const commits = ref
    ? taskHistory(workspace, withTask(workspace, state, ref).task.id)
    : newestCommits(workspace, ({ length }) => length >= flags.last).slice(-flags.last);
  const story = new Story();
  const timed = (commit: Commit, now: State): Line[] =>
    story.tell(commit, now).map((line) => {
      const time = formatTime(commit.at).slice(5, 19);
      return typeof line === "string" ? `${time} ${line}` : { ...line, text: `${time} ${line.text}` };
    });
  report(flags, { commits }, () => {
    const lines = commits.flatMap((commit) => timed(commit, state));
    return lines.length > 0 ? lines : "Nothing has happened yet.";
  });
  if (flags.follow)
    await followRun(workspace, (commit, now) => report(flags, { commits: [commit] }, () => timed(commit, now)));
}

async function transcript(workspace: Workspace, name: string, flags: Flags): Promise<void> {
  const turn = turnNamed(workspace, name);
  if (!flags.json) print(`Turn ${turn}`);
  await followTranscript(workspace, turn, !!flags.follow, (entries: TranscriptEntry[]) =>
    report(flags, { turn, entries }, () => renderTranscript(entries)),
  );
}
