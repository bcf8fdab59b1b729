import { lstat, readdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import { digest } from "../files/digest.ts";

/** Installed packages and caches: large, and changed by merely running the project. */
const SKIPPED = /^(node_modules|__pycache__|\.(git|hg|svn|venv|tox|cache|gradle|next|DS_Store|\w+_cache))$/;

/** Changes whenever a file below `folder` does, without reading any. `leaveOut` is absolute or from `folder`. */
export async function fingerprint(folder: string, leaveOut: string): Promise<string> {
  const lines = await describe(resolve(folder), resolve(folder, leaveOut));
  return digest(lines.sort().join("\0"));
}

async function describe(path: string, leaveOut: string): Promise<string[]> {
  const entries = await readdir(path, { withFileTypes: true }).catch(() => []);
  const lines = entries.map(async (entry) => {
    const child = join(path, entry.name);
    if (child === leaveOut || SKIPPED.test(entry.name)) return [];
    if (entry.isDirectory()) return describe(child, leaveOut);
    const stats = await lstat(child, { bigint: true }).catch(() => undefined);
    return stats ? [`${child} ${stats.size} ${stats.mode} ${stats.mtimeNs}`] : [];
  });
  return (await Promise.all(lines)).flat();
}
