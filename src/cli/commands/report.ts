import { type Command, Option } from "commander";
import { repoOf } from "../../api/repo.ts";
import { reportMarkdown } from "../../api/report/markdown.ts";
import { goalReport, reportDiff } from "../../api/report/report.ts";
import { readView } from "../../store/view.ts";
import { findWorkspace } from "../../store/workspace.ts";
import { JSON_FLAG } from "../options.ts";
import { showDiff } from "../show/diff.ts";
import { showReport } from "../show/report.ts";
import { report } from "../terminal.ts";

export function register(program: Command): void {
  program
    .command("report")
    .description("what came of a goal, whether to trust it, and what to do next")
    .argument("[goal]", "its task's id (default: the latest)")
    .addOption(new Option("--diff", "show the goal's whole change").conflicts("markdown"))
    .addOption(new Option("--markdown", "print all of it, as Markdown").conflicts("json"))
    .option(...JSON_FLAG)
    .action(async (goal: string | undefined, flags: { diff?: boolean; markdown?: boolean; json?: boolean }) => {
      const workspace = findWorkspace();
      const [view, repo] = [readView(workspace), await repoOf(workspace)];
      if (flags.diff)
        report(flags, await reportDiff(view, repo, goal), ({ id, diff }) =>
          diff ? showDiff(diff) : `${id} has changed no file.`,
        );
      else
        report(
          flags,
          await goalReport(view, repo, goal),
          flags.markdown ? (found) => reportMarkdown(found).trimEnd() : showReport,
        );
    });
}
