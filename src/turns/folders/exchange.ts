import { cpSync, existsSync, lstatSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { digest } from "../../system/files/digest.ts";
import { listFolder, readJson, writeJson } from "../../system/files/files.ts";
import { isInside } from "../../system/files/folders.ts";

/** Where the other side's version of a file is put, for the author to merge. */
export const THEIRS = ".theirs";

/**
 * Copies files between a project and a scratch folder. It records each file's content at the last copy, so neither
 * side's changes are overwritten.
 */
export class Exchange {
  private readonly lastCopied: Map<string, string>;
  /** The other side's versions that it has put in the scratch folder. They never go back. */
  private readonly theirs: Set<string>;

  /** `workspace` is the workspace's path from the project. */
  constructor(
    private readonly scratch: string,
    private readonly workspace: string,
  ) {
    const kept = readJson<{ crossed: [string, string][]; theirs: string[] }>(this.record);
    this.lastCopied = new Map(kept?.crossed);
    this.theirs = new Set(kept?.theirs);
  }

  /** Copies in new and changed inputs, unless an earlier turn has edited the copy. */
  copyIn(project: string, paths: string[]): void {
    for (const file of this.filesIn(project, paths)) {
      const copy = contentOf(this.scratch, file);
      if (copy === undefined || copy === this.lastCopied.get(file)) this.copy(project, this.scratch, file);
    }
    this.save();
  }

  /** The paths that are missing, or that cannot be put in the project. */
  unfit(project: string, paths: string[]): string[] {
    const missing = paths.filter((path) => !existsSync(join(this.scratch, path)) || !this.isPlain(this.scratch, path));
    return [...missing, ...this.filesIn(this.scratch, paths).filter((file) => !this.isPlain(project, file))];
  }

  /** Takes the changed files to the project, all or none. Returns those that have changed there too. */
  copyOut(project: string, paths: string[]): string[] {
    const changed = this.filesIn(this.scratch, paths).filter(
      (file) => !this.theirs.has(file) && contentOf(this.scratch, file) !== this.lastCopied.get(file),
    );
    const conflicts = changed.filter((file) => {
      const there = contentOf(project, file);
      return there !== undefined && there !== this.lastCopied.get(file) && there !== contentOf(this.scratch, file);
    });
    for (const file of conflicts) {
      this.copy(project, this.scratch, file, file + THEIRS);
      this.theirs.add(file + THEIRS);
    }
    if (conflicts.length === 0) for (const file of changed) this.copy(this.scratch, project, file);
    this.save();
    return conflicts;
  }

  private copy(from: string, to: string, file: string, as = file): void {
    cpSync(join(from, file), join(to, as), { dereference: true });
    this.lastCopied.set(file, contentOf(to, as) ?? "");
  }

  private filesIn(folder: string, paths: string[]): string[] {
    const below = (path: string): string[] => {
      const stats = lstatSync(join(folder, path), { throwIfNoEntry: false });
      if (!stats || !this.isPlain(folder, path)) return [];
      if (stats.isDirectory()) return listFolder(join(folder, path)).flatMap(({ name }) => below(join(path, name)));
      return existsSync(join(folder, path)) && lstatSync(realpathSync(join(folder, path))).isFile() ? [path] : [];
    };
    return [...new Set(paths.flatMap((path) => below(join(path))))];
  }

  /** Whether it is, links followed, among the folder's own files: not outside it, in the workspace or in `.git`. */
  private isPlain(folder: string, path: string): boolean {
    let real = join(folder, path);
    while (!existsSync(real)) real = dirname(real);
    const [top, target] = [realpathSync(folder), realpathSync(real)];
    const barred = [this.workspace, ".git"].some((name) =>
      [target, join(top, path)].some((file) => isInside(join(top, name), file)),
    );
    return isInside(top, target) && !barred && !path.endsWith("/.git");
  }

  private get record(): string {
    return `${this.scratch}.json`;
  }

  private save(): void {
    writeJson(this.record, { crossed: [...this.lastCopied], theirs: [...this.theirs] });
  }
}

function contentOf(folder: string, file: string): string | undefined {
  const path = join(folder, file);
  if (!existsSync(path)) return undefined;
  return lstatSync(path).isDirectory() ? "a folder" : digest(readFileSync(path));
}
