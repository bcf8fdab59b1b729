import { join, relative } from "node:path";
import { RECRUITER } from "../../core/board/team.ts";
import { counted } from "../../core/protocol/text/amounts.ts";
import { CONFIG } from "../../store/workspace.ts";
import { isInside } from "../../system/files/folders.ts";
import { type Adoption, DROPPED } from "../adopt/adopt.ts";
import { HOW_TO_RESEND, listUnapplied } from "../journal/unapplied.ts";
import type { Change } from "./changes.ts";
import type { InitReport } from "./init.ts";
import { type Proposed, settingsText } from "./proposals.ts";
import { isSkillsOwnSetting } from "./skills.ts";

const NEXT = `
Next:
  rounds run "your goal"     shows how it would start, with an engineer and a reviewer
  rounds ui                  the same in your browser
Or pick the team yourself first:
  rounds agent add alice --description "Builds the front end"`;

export const shortPath = (file: string): string =>
  isInside(process.cwd(), file) ? relative(process.cwd(), file) || "." : file;

/** A first run with the default team leaves the recruiter out, which the manifest records as a deletion. */
const isAbsentRecruiter = (change: Change): boolean =>
  change.kind === "keep" && change.reason === "deleted" && change.path.startsWith(`agents/${RECRUITER}/`);

/** A line for each, except for the settings that lie beside every installed skill. */
export const describeChanges = (changes: Change[]): string[] =>
  changes.filter((change) => !isSkillsOwnSetting(change.path) && !isAbsentRecruiter(change)).map(describeChange);

function describeChange(change: Change): string {
  const line = (verb: string, note = "") => `${verb.padEnd(8)}${shortPath(join(change.base, change.path))}${note}`;
  switch (change.kind) {
    case "replace":
      return line("replace", change.copy ? ` (yours is kept as ${shortPath(change.copy)})` : "");
    case "conflict":
      return line("keep", ` (you edited it; the new version goes to ${shortPath(change.copy)})`);
    case "keep":
      return line("keep", change.reason === "not ours" ? " (it is your own)" : ` (you ${change.reason} it)`);
    default:
      return line(change.kind);
  }
}

export function describeInit(report: InitReport): string {
  const { changes, globalChanges, enabled, suggested } = report;
  const root = shortPath(report.root);
  const config = join(root, CONFIG);
  const added = changes.filter(({ kind }) => kind === "add");
  const settings = (values: Proposed) => settingsText(values).trimEnd().replaceAll(/^/gm, "  ");
  const opening = { nothing: "Created a workspace in", workspace: "The workspace is in", reference: "Took over" };
  return [
    `${opening[report.found]} ${root}.`,
    report.replacesDeleted &&
      "An earlier workspace was deleted here. To have that one back instead, run this next: rounds journal restore",
    added.some(({ path }) => path.startsWith(".claude/")) && "Its skills are in the project's .claude/skills.",
    ...describeChanges(report.found === "workspace" ? changes : changes.filter(({ kind }) => kind !== "add")),
    ...(report.adoption ? describeAdoption(report.adoption, root) : []),
    report.folded.length > 0 && `\n${report.folded.join("\n")}`,
    globalChanges[0] && `Skills for all your projects, in your home folder (${globalChanges[0].base}):`,
    ...describeChanges(globalChanges),
    ...report.unreadable.map((file) => `${file} could not be read, so nothing was taken from it.`),
    Object.keys(enabled).length > 0 && `\nSet in ${config}:\n${settings(enabled)}`,
    Object.keys(suggested).length > 0 &&
      `\nSuggested, but off:\n${settings(suggested)}\nTo turn these on, run \`rounds init --yes\` or uncomment them at the end of ${config}.`,
    report.found === "nothing" && NEXT,
    report.adoption &&
      "\nFrom now on `rounds bot` folds the messages. Do not run the old bot again.\nNext: rounds status",
  ]
    .filter(Boolean)
    .join("\n");
}

function describeAdoption({ tasks, copy, notes, dropped }: Adoption, root: string): string[] {
  return [
    `Its board has ${counted(tasks, "task")}, and the old file is kept as ${join(root, copy)}.`,
    ...notes,
    ...(dropped.length > 0 ? [`\n${DROPPED}`, ...listUnapplied(dropped), HOW_TO_RESEND] : []),
  ];
}
