import { join } from "node:path";
import { type Convention, conventionOf } from "../../core/protocol/commit-message.ts";
import { listFolder, readOrEmpty } from "../files/files.ts";
import type { Repo } from "./repo.ts";
import { items, tryGit } from "./run.ts";

const COMMITLINT = /^(\.commitlintrc(\..+)?|commitlint\.config\..+|package\.json)$/;

/** How the user's branch words its commits. It is read once in a run. */
export function commitConvention(repo: Repo): Promise<Convention> {
  repo.convention ??= read(repo);
  return repo.convention;
}

async function read({ top }: Repo): Promise<Convention> {
  const { stdout } = await tryGit(top, ["log", "-z", "-n", "30", "--no-merges", "--format=%s", "HEAD", "--"]);
  const configs = listFolder(top).filter(({ name }) => COMMITLINT.test(name));
  const enforced = configs.some(({ name }) =>
    /@commitlint\/config-(conventional|angular)/.test(readOrEmpty(join(top, name))),
  );
  return conventionOf(items(stdout), enforced);
}
