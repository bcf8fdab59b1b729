import { join, relative } from "node:path";
import type { Repo } from "./repo.ts";

export function literal(path: string): string {
  return `:(top,literal)${path}`;
}

/** Pathspecs that leave out these files and folders, given from the repository's top. */
export function excluding(paths: string[]): string[] {
  return paths.flatMap((path) => {
    // `git add` fails on a literal exclusion of an ignored path. Escaping the first letter turns it into a pattern.
    const pattern = path.replace(/\/$/, "").replace(/^.|[*?[\\]/gsu, "\\$&");
    return [`:(top,exclude,glob)${pattern}`, `:(top,exclude,glob)${pattern}/**`];
  });
}

/** Git names files from the repository's top; users and agents know them from the project. */
export function fromProject(repo: Repo, files: string[]): string[] {
  return files.map((file) => relative(repo.project, join(repo.top, file)));
}
