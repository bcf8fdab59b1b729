import { join, relative } from "node:path";
import { stringify } from "yaml";
import type { Change } from "./changes.ts";
import type { InitReport } from "./init.ts";
import { CONFIG } from "./template.ts";

export function shortPath(file: string): string {
  const near = relative(process.cwd(), file) || ".";
  return near.startsWith("..") ? file : near;
}

export function describeChange(change: Change): string {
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
  const settings = (values: object) => stringify(values, { lineWidth: 0 }).trimEnd().replaceAll(/^/gm, "  ");
  const opening = { nothing: "Created a workspace in", workspace: "The workspace is in", reference: "Took over" };
  return [
    `${opening[report.found]} ${root}.`,
    added.some(({ path }) => path.startsWith(".claude/")) && "Its skills are in the project's .claude/skills.",
    ...(report.found === "workspace" ? changes : changes.filter(({ kind }) => kind !== "add")).map(describeChange),
    globalChanges[0] && `Skills for all your projects, in your home folder (${globalChanges[0].base}):`,
    ...globalChanges.map(describeChange),
    ...report.unreadable.map((file) => `${file} could not be read, so nothing was taken from it.`),
    Object.keys(enabled).length > 0 && `\nSet in ${config}:\n${settings(enabled)}`,
    Object.keys(suggested).length > 0 &&
      `\nSuggested, but off:\n${settings(suggested)}\nTo turn these on, run \`rounds init --yes\` or uncomment them at the end of ${config}.`,
    report.found === "nothing" &&
      '\nNext:\n  rounds agent add alice --description "Builds the front end"   (or /recruit in Claude Code)\n  rounds run "your goal"',
  ]
    .filter(Boolean)
    .join("\n");
}
