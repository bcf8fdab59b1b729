import { join, relative } from "node:path";
import { mergeTrees } from "./objects.ts";
import { withIndexCopy } from "./private-index.ts";
import type { Repo } from "./repo.ts";
import { git, items, tryGit } from "./run.ts";
import type { Span } from "./snapshot.ts";

const fromTop = (repo: Repo, path: string): string => relative(repo.top, join(repo.project, path));

/** Reads a tree's files by their paths from the project's folder, each at most once. */
export function treeReader(repo: Repo, tree: string): (path: string) => Promise<string | undefined> {
  const texts = new Map<string, Promise<string | undefined>>();
  const read = async (path: string) => {
    const { code, stdout } = await tryGit(repo.top, ["cat-file", "blob", `${tree}:${fromTop(repo, path)}`]);
    return code === 0 ? stdout : undefined;
  };
  return (path) => texts.get(path) ?? texts.set(path, read(path)).get(path) ?? read(path);
}

/** `tree`, with each of these files as `source` has it, or with the text that is given for it. */
export async function treeWith(
  repo: Repo,
  tree: string,
  source: string,
  files: { path: string; text?: string }[],
): Promise<string> {
  const listing = items(await git(repo.top, ["ls-tree", "-r", "-z", source]));
  const entries = new Map(listing.map((entry) => [entry.slice(entry.indexOf("\t") + 1), entry]));
  const lines: string[] = [];
  for (const { path, text } of files) {
    const file = fromTop(repo, path);
    const blob = text && (await git(repo.top, ["hash-object", "-w", "--stdin"], { input: text }));
    const entry = text === undefined ? entries.get(file) : blob && `100644 ${blob}\t${file}`;
    lines.push(entry || `0 ${"0".repeat(tree.length)}\t${file}`);
  }
  return withIndexCopy(repo, "", async (env) => {
    await git(repo.top, ["read-tree", tree], { env });
    await git(repo.top, ["update-index", "--replace", "-z", "--index-info"], { env, input: `${lines.join("\0")}\0` });
    return git(repo.top, ["write-tree"], { env });
  });
}

/** Spans in the order in which they follow each other, with those that touch joined into one. */
export const joinSpans = (spans: Span[]): Span[] =>
  inSequence(spans).map((sequence) => sequence.reduce(({ before }, { after }) => ({ before, after })));

/** Groups the spans into sequences, in which each begins where the one before it ends. */
export function inSequence<T extends Span>(spans: T[]): T[][] {
  const sequences: T[][] = [];
  const left = [...spans];
  const take = (fits: (span: T) => boolean): T | undefined => {
    const at = left.findIndex(fits);
    return at < 0 ? undefined : left.splice(at, 1)[0];
  };
  for (let first = left.shift(); first; first = left.shift()) {
    const sequence = [first];
    for (;;) {
      const next = take(({ before }) => before === sequence.at(-1)?.after);
      const previous = next ? undefined : take(({ after }) => after === sequence[0]?.before);
      if (next) sequence.push(next);
      else if (previous) sequence.unshift(previous);
      else break;
    }
    sequences.push(sequence);
  }
  return sequences;
}

/** `tree` with these changes taken back, and others' edits kept. Where the two overlap, the others' go too. */
export async function treeWithout(repo: Repo, tree: string, spans: Span[]): Promise<string> {
  let without = tree;
  for (const { before, after } of joinSpans(spans).reverse()) {
    const merge = await mergeTrees(repo, after, without, before);
    without = merge.kind === "clean" ? merge.tree : before;
  }
  return without;
}
