import { existsSync } from "node:fs";
import { join } from "node:path";
import { listFolder } from "../files/files.ts";
import { items, NotInstalled, tryGit } from "../git/run.ts";

const INSTALLED = /(^|\/)(node_modules|\.venv|venv|site-packages|target|\.git)(\/|$)/;
const DEPTH = 4;

/** The files below a folder that git does not ignore, without installed packages. Outside git, those near the top. */
export async function projectFiles(folder: string): Promise<string[]> {
  const args = ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--exclude=node_modules"];
  const listed = await tryGit(folder, args).catch((error) => {
    if (error instanceof NotInstalled) return undefined;
    throw error;
  });
  // Git lists nothing in a folder that it ignores as a whole.
  if (listed?.code !== 0 || !listed.stdout) return walk(folder, "", DEPTH);
  const files = [...new Set(items(listed.stdout))].filter((file) => !INSTALLED.test(file)).sort();
  return files.filter((file) => file.includes("/") || existsSync(join(folder, file)));
}

function walk(top: string, prefix: string, depth: number): string[] {
  return listFolder(join(top, prefix)).flatMap((entry) => {
    const path = `${prefix}${entry.name}`;
    if (!entry.isDirectory()) return [path];
    return depth > 1 && !entry.name.startsWith(".") && !INSTALLED.test(path) ? walk(top, `${path}/`, depth - 1) : [];
  });
}
