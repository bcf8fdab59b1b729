import { parsePatch } from "diff";
import { isTestPath } from "../../core/proof/check-files.ts";
import { LOCKFILE } from "../../system/git/folder/dependencies.ts";

/** Matched by name only. With a marker in the text, an author could get any file collapsed in the review. */
const GENERATED =
  /(^|\/)(dist|vendor|node_modules|__generated__)\/|\.(min\.(js|css)|(js|css)\.map|pb\.go|generated\.\w+)$|_pb2\.py$/;
const ORDER = ["test", "source", "generated"] as const;
const MODES: Record<string, string> = {
  100644: "a plain file",
  100755: "executable",
  120000: "a link",
  160000: "a submodule",
};

export interface DiffFile {
  path: string;
  role: (typeof ORDER)[number];
  /** What happened to it beyond its lines, such as `renamed from old.txt`. */
  notes: string[];
  added: number;
  removed: number;
  /** Each line starts with its sign. */
  hunks: { oldStart: number; newStart: number; lines: string[] }[];
}

export interface Diff {
  /** Why a part of the change is missing. */
  warning?: string;
  /** Tests first, as they say what the rest is meant to do. */
  files: DiffFile[];
}

export function diffFiles(patch: string): Diff {
  const warning = patch.match(/^# .*/gm)?.join("\n").replace(/^# /gm, "");
  const parts = patch
    .replace(/^# .*\n/gm, "")
    .split(/(?<=\n)(?=diff --git )/)
    .filter(Boolean);
  const files = parts.map(readFile);
  return { warning, files: files.sort((a, b) => ORDER.indexOf(a.role) - ORDER.indexOf(b.role)) };
}

function readFile(part: string): DiffFile {
  const [file] = parsePatch(part);
  const { isCreate, isDelete, isRename, isBinary, oldMode, newMode, hunks = [] } = file ?? {};
  const [from, to] = [file?.oldFileName, file?.newFileName].map((name) => name?.replace(/^[ab]\//, ""));
  const path = (isDelete ? from : to) ?? part.slice(0, part.indexOf("\n"));
  const count = (sign: string): number => hunks.flatMap(({ lines }) => lines).filter((line) => line[0] === sign).length;
  const notes = [
    isCreate && "new",
    isDelete && "deleted",
    isRename && `renamed from ${from}`,
    isBinary && "binary",
    newMode && (oldMode || newMode !== "100644") && `${oldMode ? "now " : ""}${MODES[newMode] ?? newMode}`,
  ];
  return {
    path,
    role: LOCKFILE.test(path) || GENERATED.test(path) ? "generated" : isTestPath(path) ? "test" : "source",
    notes: notes.filter((note): note is string => !!note),
    added: count("+"),
    removed: count("-"),
    hunks: hunks.map(({ oldStart, newStart, lines }) => ({ oldStart, newStart, lines })),
  };
}
