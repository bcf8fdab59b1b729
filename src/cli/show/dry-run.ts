import type { DryRun } from "../../api/run/dry-run.ts";
import { limitsText } from "../../api/text/limits.ts";
import { type Lines, toned } from "../../api/text/lines.ts";
import { turnName } from "../../api/text/log-formatter.ts";
import { showFileReading, showSplit } from "./goal-file.ts";
import { indented, table } from "./table.ts";

export const showDryRun = ({ file, tasks = [], limits, turns, skipped, gates }: DryRun): Lines => [
  ...(file ? showFileReading(file) : []),
  ...showSplit(tasks),
  `Limits: ${limitsText(limits)}.`,
  toned("strong", turns.length > 0 ? "Would start" : "No turn would start."),
  ...turns.flatMap((turn) => [
    `  ${turnName(turn)}: ${turn.reason}`,
    turn.refusal
      ? toned("bad", indented(`Would be refused: ${turn.refusal}`, "    "))
      : toned("faint", indented(turn.command ?? "(by hand)", "    ")),
  ]),
  gates.length > 0 && `The bot would check or land ${gates.join(", ")}.`,
  skipped.length > 0 && toned("strong", "Would not start"),
  ...table(
    skipped.map(({ agent, reason }) => [agent, reason]),
    "  ",
  ),
];
