import { join } from "node:path";
import { linkStats } from "../files/untrusted.ts";
import { items, run } from "./run.ts";

/** A repository of the user's: their checkout or one of its submodules. */
export interface Source {
  top: string;
  gitDir: string;
  commonDir: string;
  /** The cache for `gitConfig`. */
  config?: { stamp?: number; settings: Promise<Map<string, string>> };
}

/** Git's settings there, by their lower-case names. They are read again once the repository's own file has changed. */
export function gitConfig(source: Source): Promise<Map<string, string>> {
  const stamp = linkStats(join(source.commonDir, "config"))?.ctimeMs;
  if (!source.config || source.config.stamp !== stamp) source.config = { stamp, settings: read(source) };
  return source.config.settings;
}

async function read({ top }: Source): Promise<Map<string, string>> {
  const { stdout } = await run("git", top, ["config", "--list", "-z"]);
  return new Map(
    items(stdout).map((entry) => {
      const [name = "", ...lines] = entry.split("\n");
      return [name, lines.length > 0 ? lines.join("\n") : "true"];
    }),
  );
}
