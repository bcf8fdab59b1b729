import { evidenceOf, reasonsForTests } from "../board/evidence.ts";
import { workOf } from "../board/state.ts";
import { describeCheck, describeExtraRuns, describeFlag } from "../proof/describe.ts";
import { testChangesOf } from "../proof/proof.ts";
import type { Task } from "../protocol/task.ts";
import { oneLine } from "../protocol/text/plain-text.ts";
import { type ChangedFile, changedFilesIn } from "./changed-files.ts";
import { fetching, type Material } from "./material.ts";
import { clipped, quote, section, shortList } from "./quote.ts";

const DIFF_LIMIT = 40_000;
const TESTS_DIFF_LIMIT = 15_000;
const FILES_LISTED = 300;
const NAMES_SHOWN = 20;

/** What a reviewer is shown of the work. Changed tests come first, as an approval accepts them. */
export function reviewSections(material: Material, { id }: Task): string[] {
  const { state, diff } = material;
  const evidence = evidenceOf(state, id);
  const rest = fetching(material, "diff", id);
  const files = changedFilesIn(diff ?? "");
  const changes = testChangesOf(evidence);
  const reasons = reasonsForTests(state, id);
  const isDefinition = ({ path }: ChangedFile): boolean =>
    evidence.testFiles.some((file) => `/${path}`.endsWith(`/${file}`));
  const first = changes.length > 0 || reasons ? files.filter(isDefinition) : [];
  const others = files.filter((file) => !first.includes(file) && file.kind !== "generated");
  const patchOf = (shown: ChangedFile[]): string => shown.map(({ patch }) => patch).join("");
  const { summary } = workOf(state, id);

  return [
    section(
      "Read this first: the tests were changed",
      ...changes.map((change) => `- ${oneLine(describeFlag(change, NAMES_SHOWN), 2000)}`),
      reasons && `The author's reason:\n${clipped(reasons, 4000, fetching(material, "task", id))}`,
      (changes.length > 0 || reasons) &&
        "Approve only if what the user asked for calls for each of these changes. A test that was weakened so that the code passes is a reason for `changes`.",
      first.length > 0 && clipped(patchOf(first), TESTS_DIFF_LIMIT, rest),
    ),
    section("What its author says", summary && clipped(summary, 3000, fetching(material, "task", id))),
    section(
      "What the bot found",
      ...evidence.checks
        .flatMap((check) => [describeCheck(check), ...describeExtraRuns(check)])
        .map((line) => `- ${oneLine(line, 1000)}`),
      ...evidence.waivers.map(({ gate }) => `- The user waived ${gate}.`),
      evidence.checks.length === 0 && "No check has been run on it.",
      evidence.alreadyFailing && `Why its author leaves a check failing:\n${quote(evidence.alreadyFailing)}`,
      evidence.checks.length > 0 &&
        "The bot cannot see answers that are hard-coded for the tests, code that behaves differently under test, or what no test covers.",
    ),
    section(
      `Changed files (${files.length})`,
      shortList(
        files,
        FILES_LISTED,
        ({ path, kind, summary }) =>
          oneLine(`${path} (${summary}${kind === "generated" ? "; generated, not shown" : ""})`, 400),
        rest,
      ),
    ),
    diff === undefined
      ? ""
      : section(
          "The change",
          files.length === 0 && "No changed file is on record.",
          others.length > 0 && clipped(patchOf(others), DIFF_LIMIT, rest),
        ),
  ];
}

/** What a reviewer is to do with its turn. */
export function reviewDuty({ turn: { task }, folder }: Material): string {
  const where = folder
    ? "Your folder is a throwaway copy of the work. Do anything there: nothing that you change is kept."
    : "Change nothing: this is the work itself.";
  return [
    `Review ${task}. ${where}`,
    "Run the program as its user would, with inputs that the tests do not use. The checks above need no second run.",
    "Judge it against the user's own words and the acceptance, and not against what its author says.",
    `End the turn with a \`task-review\` (\`ref\` ${task}, \`verdict\` approve or changes). In its body give one finding for each thing that was asked for: what you did, and what you saw. For changes, say exactly what to fix.`,
    "Put in `concerns` whatever the user should know even if you approve.",
  ].join(" ");
}
