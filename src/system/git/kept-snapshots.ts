// Snapshots hold the user's uncommitted files, so no ref may name them: `git push --mirror` would publish it.
// They are in packs with a `.keep` file instead, which gc leaves alone. Each such file lists its trees.
import { rmSync } from "node:fs";
import { join, relative } from "node:path";
import { listFolder, readOrEmpty, replaceFile } from "../files/files.ts";
import { type Repo, resolveRef } from "./repo.ts";
import { git, tryGit } from "./run.ts";

/** A snapshot that no task on the board needs is kept this long, so that an archived task can still be undone. */
const KEPT_MS = 30 * 24 * 3600_000;
/** Every pack slows git down a little, and gc does not join these. */
const MOST_PACKS = 16;

interface Kept {
  file: string;
  /** When each tree was kept. */
  trees: [tree: string, at: number][];
}

const packFolder = (repo: Repo): string => join(repo.commonDir, "objects", "pack");
const heading = (repo: Repo): string => `rounds snapshots of ${relative(repo.commonDir, repo.workspace)}`;

function keptPacks(repo: Repo): Kept[] {
  return listFolder(packFolder(repo)).flatMap(({ name }) => {
    const file = join(packFolder(repo), name);
    const [first, ...lines] = name.endsWith(".keep") ? readOrEmpty(file).trimEnd().split("\n") : [];
    const trees = lines.map((line): [string, number] => [line.split(" ")[0] ?? "", Number(line.split(" ")[1])]);
    return first === heading(repo) ? [{ file, trees }] : [];
  });
}

export const keptSnapshots = (repo: Repo): string[] => [
  ...new Set(keptPacks(repo).flatMap(({ trees }) => trees.map(([tree]) => tree))),
];

/** Protects trees from gc. Only what HEAD and the earlier snapshots lack is packed. */
export async function keepSnapshots(repo: Repo, trees: string[]): Promise<void> {
  const kept = keptSnapshots(repo);
  const fresh = [...new Set(trees)].filter((tree) => !kept.includes(tree));
  if (fresh.length > 0) await pack(repo, new Map(fresh.map((tree) => [tree, Date.now()])), ["--honor-pack-keep"]);
}

/** Releases the old snapshots that are not `needed`, and joins the packs of the rest. */
export async function pruneSnapshots(repo: Repo, needed: string[], now = Date.now()): Promise<void> {
  const packs = keptPacks(repo);
  const all = new Map(packs.flatMap(({ trees }) => trees));
  const wanted = [...all].filter(([tree, at]) => now - at < KEPT_MS || needed.includes(tree));
  if (wanted.length === all.size && packs.length <= MOST_PACKS) return;
  const whole: typeof wanted = [];
  const joined = wanted.length > 0 && (await pack(repo, new Map(wanted)).catch(() => undefined));
  if (joined === undefined) {
    // Skip snapshots with missing objects: they share them with an old HEAD, which the user may have rewritten and
    // pruned.
    for (const entry of wanted)
      if ((await tryGit(repo.top, ["rev-list", "--quiet", "--objects", entry[0]])).code === 0) whole.push(entry);
  }
  const current = joined || (whole.length > 0 && (await pack(repo, new Map(whole))));
  // Delete only the `.keep` files, and leave the packs to gc: a later commit of the user's may use an object in one.
  for (const { file } of packs) if (file !== current) rmSync(file, { force: true });
}

export function releaseSnapshots(repo: Repo): void {
  for (const { file } of keptPacks(repo)) rmSync(file, { force: true });
}

/** Returns the pack's `.keep` file. */
async function pack(repo: Repo, trees: Map<string, number>, flags: string[] = []): Promise<string> {
  const args = ["pack-objects", "--quiet", "--revs", "--no-use-bitmap-index", ...flags, join(packFolder(repo), "pack")];
  const write = (...revisions: string[]): Promise<string> =>
    git(repo.top, ["-c", "pack.packSizeLimit=0", ...args], { input: `${revisions.join("\n")}\n` });
  const name = await write(...trees.keys(), "^HEAD^{tree}").catch(async (error) => {
    if (await resolveRef(repo, "HEAD")) throw error;
    // There is no commit yet.
    return write(...trees.keys());
  });
  const file = join(packFolder(repo), `pack-${name}.keep`);
  const earlier = keptPacks(repo).find((kept) => kept.file === file && flags.length > 0)?.trees ?? [];
  replaceFile(file, [heading(repo), ...[...earlier, ...trees].map((entry) => entry.join(" ")), ""].join("\n"));
  return file;
}

/** Release 0.1.0 kept snapshots under these refs. */
export async function moveSnapshotsOutOfRefs(repo: Repo): Promise<void> {
  const listing = await git(repo.top, ["for-each-ref", "--format=%(refname) %(objectname)", "refs/rounds/"]);
  const refs = [...listing.matchAll(/^(refs\/rounds\/[0-9a-f]+\/\S+) (\w+)$/gm)];
  if (refs.length === 0) return;
  await keepSnapshots(
    repo,
    refs.map(([, , tree = ""]) => tree),
  );
  await git(repo.top, ["update-ref", "--stdin"], { input: refs.map(([, ref]) => `delete ${ref}\n`).join("") });
}
