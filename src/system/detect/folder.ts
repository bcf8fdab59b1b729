import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { upToCheckout } from "../files/checkout.ts";
import { readBytes } from "../files/files.ts";

/** What one ecosystem needs in one folder. Its commands run in that folder. */
export interface Toolchain {
  /** The package manager or build tool, as its command is spelled. */
  tool: string;
  setup?: string;
  checks: Partial<Record<"test" | "lint" | "typecheck" | "build", string>>;
  /** Whether it also stands for the packages below its folder, as the root of a monorepo does. */
  coversSubfolders?: boolean;
}

export interface Ecosystem {
  /** The names of the files that mark a folder as one of its packages. */
  manifests: string[];
  /** Matches the other files from which `detect` can conclude that there are tests. */
  clues?: RegExp;
  detect(folder: Folder): Toolchain | undefined;
}

/** A folder as a fresh worktree would have it: files that git ignores are not in `files`. */
export class Folder {
  constructor(
    readonly path: string,
    /** Every file below it, from the folder. */
    readonly files: string[],
    /** Told the full path of a manifest that cannot be parsed. */
    private readonly onUnreadable: (path: string) => void,
  ) {}

  has(file: string): boolean {
    return this.files.includes(file);
  }

  text(file: string): string {
    return new TextDecoder().decode(readBytes(join(this.path, file)));
  }

  /** Undefined if the file is missing or `parse` throws. */
  read<T>(file: string, parse: (text: string) => T): T | undefined {
    if (!existsSync(join(this.path, file))) return undefined;
    try {
      return parse(this.text(file));
    } catch {
      this.onUnreadable(join(this.path, file));
      return undefined;
    }
  }

  subfolder(name: string): Folder {
    const inside = this.files.flatMap((file) => (file.startsWith(`${name}/`) ? [file.slice(name.length + 1)] : []));
    return new Folder(join(this.path, name), inside, this.onUnreadable);
  }

  /**
   * The relative path (`../..`) to the nearest folder of the same repository that has one of these files, and that
   * file.
   */
  above(names: string[]): { up: string; file: string } | undefined {
    for (const folder of upToCheckout(this.path)?.slice(1) ?? []) {
      const file = names.find((name) => existsSync(join(folder, name)));
      if (file) return { up: relative(this.path, folder), file };
    }
    return undefined;
  }
}
