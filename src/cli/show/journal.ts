import type { JournalHealth, Summary } from "../../api/journal/health.ts";
import { type Mended, SET_ASIDE } from "../../api/journal/mend.ts";
import { HOW_TO_RESEND, listUnapplied } from "../../api/journal/unapplied.ts";
import type { Lines } from "../../api/text/lines.ts";
import { formatTime } from "../../core/protocol/message/file-name.ts";
import { counted } from "../../core/protocol/text/amounts.ts";
import { firstFew } from "../../core/protocol/text/first-few.ts";
import { oneLine } from "../../core/protocol/text/plain-text.ts";
import { JOURNAL } from "../../store/workspace.ts";

const TASKS_SHOWN = 10;
const RESTORE = "  rounds journal restore   puts back what was recorded here";

export function showHealth(health: JournalHealth): Lines {
  switch (health.kind) {
    case "sound":
      return [
        `${JOURNAL} is in order: ${extent(health.journal)}.`,
        health.lost.length > 0 && `Gone from the workspace, as after a git clean: ${someFiles(health.lost)}.`,
        health.lost.length > 0 && RESTORE,
      ];
    case "rewound":
    case "diverged":
      return [
        health.kind === "rewound"
          ? `${JOURNAL} has been rewound, as by a git stash, reset or checkout.`
          : `${JOURNAL} has another history than the one recorded here, as after a git checkout or merge.`,
        ...version("The journal", health.journal),
        ...version("Recorded here", health.recorded),
        "",
        RESTORE,
        "  rounds journal accept    goes on from the journal as it is now",
      ];
    case "conflict":
      return [
        "Both sides of this merge ran rounds. They gave the same ids to different things, so one journal has to be kept.",
        ...(["ours", "theirs"] as const).flatMap((side) =>
          version(side === health.recordedHere ? `${side} (recorded here)` : side, health[side]),
        ),
        "",
        "  rounds journal keep ours",
        "  rounds journal keep theirs",
        "Either lists the other side's task messages, to be sent again.",
      ];
    case "merged":
      return [
        `The rooms hold messages from another journal, as after a merge. This one has ${extent(health.journal)}.`,
        ...listUnapplied(health.unapplied),
        "",
        "  rounds journal accept    keeps this journal, and sets those aside to be sent again",
      ];
    case "damaged":
      return [
        `${JOURNAL}:${health.line}: this line was edited, or does not follow from those before it.`,
        ...version("Before that line", health.journal),
        ...(health.recorded.commits > 0 ? version("Recorded here", health.recorded) : []),
        "",
        health.recorded.commits > 0 ? RESTORE : "  git may have a sound version of the file",
        "  rounds journal accept    goes on from the lines before it",
      ];
  }
}

export function showMended({
  changed,
  commits,
  copies,
  unapplied,
  missing,
  restored,
  inMerge,
  stashFreed,
}: Mended): Lines {
  if (!changed) return [`${JOURNAL} is in order, and stays as it is.`];
  return [
    `The team goes on from a journal of ${counted(commits, "commit")}.`,
    restored.length > 0 && `Brought back from this machine's backup: ${someFiles(restored)}.`,
    ...copies.map((copy) => `What gave way is kept in ${copy}.`),
    missing > 0 && `The rooms lack ${counted(missing, "message")} that it has folded. See which with: rounds verify`,
    ...(unapplied.length > 0 ? [SET_ASIDE, ...listUnapplied(unapplied), HOW_TO_RESEND] : []),
    stashFreed && "The team's records were taken out of your stash, so `git stash pop` still brings back the rest.",
    inMerge && "Now `git add` the workspace's folder, and finish the merge.",
  ];
}

/** Roles and settings first: they are what the user would miss. */
const someFiles = (paths: string[]): string => firstFew(paths.toSorted(), 8, (path) => oneLine(path)).join(", ");

const extent = ({ commits, lastAt }: Summary): string =>
  `${counted(commits, "commit")}${lastAt ? `, the last at ${formatTime(lastAt)}` : ""}`;

const version = (name: string, summary: Summary): Lines => [
  `${name}: ${extent(summary)}`,
  ...firstFew(summary.tasks, TASKS_SHOWN, ({ id, title }) => `${id} ${oneLine(title, 80)}`).map((line) => `  ${line}`),
];
