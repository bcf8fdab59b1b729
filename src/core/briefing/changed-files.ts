import { isTestPath } from "../proof/check-files.ts";

export interface ChangedFile {
  path: string;
  kind: "source" | "test" | "generated";
  /** Such as `new, +12` or `+3 -1`. */
  summary: string;
  patch: string;
}

const KINDS: ChangedFile["kind"][] = ["source", "test", "generated"];
const GENERATED =
  /(^|\/)(dist|vendor|node_modules|__generated__)\/|(\.lockb?|[-.]lock\.\w+|shrinkwrap\.json|go\.sum|\.min\.\w+|\.map|\.pb\.go|_pb2\.py)$/;

/** A diff file by file: source, then tests, then generated files. Within each, small changes come before large ones. */
export function changedFilesIn(diff: string): ChangedFile[] {
  const files = diff
    .split(/^(?=diff --git )/m)
    .filter(Boolean)
    .map(changedFile);
  const rank = ({ kind, patch }: ChangedFile): number => 2 * KINDS.indexOf(kind) + Number(patch.length > 10_000);
  return files.sort((a, b) => rank(a) - rank(b));
}

function changedFile(patch: string): ChangedFile {
  const [head = "", ...hunks] = patch.split(/^@@ .*$/m);
  const path =
    /^rename to (.*)$/m.exec(head)?.[1] ??
    /^diff --git "?a\/(.*?)"? "?b\/\1"?$/m.exec(head)?.[1] ??
    head.split("\n")[0] ??
    "";
  const count = (sign: string): string | false => {
    const lines = hunks.flatMap((hunk) => hunk.split("\n")).filter((line) => line.startsWith(sign)).length;
    return lines > 0 && `${sign}${lines}`;
  };
  const [, state] = /^(new|deleted) file mode/m.exec(head) ?? [];
  const [, from] = /^rename from (.*)$/m.exec(head) ?? [];
  const size = /^Binary files /m.test(head) ? "binary" : [count("+"), count("-")].filter(Boolean).join(" ");
  const kind = GENERATED.test(path) ? "generated" : isTestPath(path) ? "test" : "source";
  return { path, kind, summary: [state, from && `was ${from}`, size].filter(Boolean).join(", "), patch };
}
