import type { CheckFile, FileChange } from "./check-files.ts";
import type { ReadFile } from "./command.ts";

const IMPORT =
  /^\s*(import|from|use|package|mod|require(_relative)?|#include)\b|\b(require|import|mock|patch)\(|\bfrom ["']|^\s*"[^"]*"$/;
const WORD = /[\p{L}\p{N}_]+/gu;

const wordsOf = (texts: string[]): string[] => texts.flatMap((text) => text.match(WORD) ?? []);
const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

/**
 * The test files whose only change is that their imports follow source files that moved, or that they moved along.
 * They expect what they did before, and their old text could only fail to load.
 */
export async function followingMoves(
  files: CheckFile[],
  changes: FileChange[],
  read: Record<"before" | "after", ReadFile>,
): Promise<CheckFile[]> {
  const sources = changes.filter(({ path }) => !files.some((file) => file.path === path));
  const [gone, added] = [pathWords("deleted"), pathWords("added")];
  function pathWords(how: FileChange["how"]): Set<string> {
    return new Set(wordsOf(sources.flatMap((change) => (change.how === how ? change.path : []))));
  }
  if (gone.size === 0 || added.size === 0) return [];

  async function follows(from: string, to: string): Promise<boolean> {
    const [before = [], after = []] = (await Promise.all([read.before(from), read.after(to)])).map((text) =>
      text?.split(/\r?\n/),
    );
    const body = (lines: string[]): string => lines.filter((line) => line.trim() && !IMPORT.test(line)).join("\n");
    const [was, is] = [before, after].map((lines) => new Set(wordsOf(lines.filter((line) => IMPORT.test(line))))) as [
      Set<string>,
      Set<string>,
    ];
    return (
      body(before) === body(after) &&
      [...was].every((word) => is.has(word) || gone.has(word)) &&
      [...is].every((word) => was.has(word) || added.has(word))
    );
  }

  const tests = files.filter(({ role, shared, spliced }) => role === "test" && !shared && !spliced);
  const found: CheckFile[] = [];
  for (const file of tests) {
    if (file.how === "modified" && (await follows(file.path, file.path))) found.push(file);
    if (file.how !== "deleted") continue;
    const free = tests.filter((other) => other.how === "added" && !found.includes(other));
    const sameName = free.filter(({ path }) => nameOf(path) === nameOf(file.path));
    for (const other of sameName.length > 0 ? sameName : free) {
      if (!(await follows(file.path, other.path))) continue;
      found.push(file, other);
      break;
    }
  }
  return found;
}
