import picomatch from "picomatch";
import { type CheckFile, checkFilesAmong, type FileChange, isTestFile } from "../../core/proof/check-files.ts";
import { demandsLess, expandCommand, isSelective } from "../../core/proof/command.ts";
import { declaredTests } from "../../core/proof/declared-tests.ts";
import { followingMoves } from "../../core/proof/moves.ts";
import { type IsRenamed, renamesIn } from "../../core/proof/renames.ts";
import type { Check, TestResult } from "../../core/proof/test-result.ts";
import { changesBetween } from "../../system/git/objects.ts";
import { fromProject } from "../../system/git/paths.ts";
import type { Repo } from "../../system/git/repo.ts";
import { treeReader } from "../../system/git/trees.ts";

/** What a change does to one check, as far as reading the files shows. */
export interface Inspection {
  changes: FileChange[];
  /** Those that define the check. */
  files: CheckFile[];
  demandsLess: boolean;
  selective: boolean;
  isRenamed: IsRenamed;
  /** The tests that the changed files declare, for a runner that gives no results. */
  declared: Record<"before" | "after", TestResult[]>;
}

/** With no test file changed, a title that differs was made from data, such as a date or a port. */
const inSameFile: IsRenamed = (gone, added) => gone.file === added.file && !!gone.name && !!added.name;

export const NOTHING_SEEN: Inspection = {
  changes: [],
  files: [],
  demandsLess: false,
  selective: false,
  isRenamed: renamesIn([], []),
  declared: { before: [], after: [] },
};

const SOURCE = /\.([cm]?[jt]sx?|py|go|rs|rb|java|kt|sh|bats)$/;

export async function inspect(
  repo: Repo,
  check: Check,
  trees: Record<"before" | "after", string>,
  globs: string[],
): Promise<Inspection> {
  const changed = await changesBetween(repo, trees.before, trees.after);
  const paths = fromProject(
    repo,
    changed.map(({ file }) => file),
  );
  const changes = changed.map(({ how }, n) => ({ path: paths[n] ?? "", how }));
  if (changes.length === 0) return { ...NOTHING_SEEN, isRenamed: inSameFile };
  const read = { before: treeReader(repo, trees.before), after: treeReader(repo, trees.after) };
  const [before, after] = await Promise.all([
    expandCommand(check.command, read.before),
    expandCommand(check.command, read.after),
  ]);
  const defining = await checkFilesAmong(changes, {
    name: check.name,
    commands: { before, after },
    listed: matcherOf(globs),
    read,
  });
  const following = await followingMoves(defining, changes, read);
  const files = defining.filter((file) => !following.includes(file));

  const sources = files.filter(({ role, path }) => role === "test" && SOURCE.test(path));
  const declaredAt = async (side: "before" | "after") => {
    const found = [];
    for (const { path, how } of sources) {
      if (how !== (side === "before" ? "added" : "deleted"))
        found.push({ path, tests: declaredTests((await read[side](path)) ?? "") });
    }
    return found;
  };
  const [old, current] = await Promise.all([declaredAt("before"), declaredAt("after")]);
  const asResults = (found: typeof old): TestResult[] =>
    found.flatMap(({ path: file, tests }): TestResult[] =>
      tests.length === 0 && isTestFile(file)
        ? [{ file, name: "", status: "passed" }]
        : tests.map(({ title, skipped }) => ({ file, name: title, status: skipped ? "skipped" : "passed" })),
    );
  const all = (found: typeof old) => found.flatMap(({ tests }) => tests);
  return {
    changes,
    files,
    demandsLess: demandsLess(before, after),
    selective: isSelective(before),
    isRenamed: files.length === 0 ? inSameFile : renamesIn(all(old), all(current)),
    declared: { before: asResults(old), after: asResults(current) },
  };
}

/** A folder matches everything in it. */
function matcherOf(globs: string[]): (path: string) => boolean {
  const paths = globs.map((glob) => glob.replace(/^\.?\/|\/$/g, "")).filter(Boolean);
  return picomatch([...paths, ...paths.map((path) => `${path}/**`)], { dot: true });
}
