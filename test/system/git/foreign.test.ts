import { join } from "node:path";
import { expect, test } from "vitest";
import { changedByOthers } from "../../../src/system/git/foreign.ts";
import { findRepo } from "../../../src/system/git/repo.ts";
import { commit, git, LINES, project } from "./fixture.ts";

const CONFIG = "system-agents/bot/config.yaml";

test("commits that came by clone or pull are told from those made here", async () => {
  const { root, top, repo } = await project({ [CONFIG]: LINES });
  expect(await changedByOthers(repo, ["bot/config.yaml"])).toBeUndefined();

  const mine = join(root, "clone");
  git(root, "clone", "-q", top, mine);
  const clone = await findRepo(mine, "system-agents");
  const foreign = () => changedByOthers(clone, [join(mine, CONFIG)]);
  const first = git(top, "rev-parse", "HEAD");
  expect(await foreign()).toBe(first);

  commit(mine, { [CONFIG]: LINES.replace("1", "mine") }, "Mine");
  commit(top, { unrelated: "" });
  git(mine, "pull", "-q", "--rebase", "origin", "main");
  expect(await foreign()).toBe(first);

  const pulled = commit(top, { [CONFIG]: LINES.replace("9", "theirs") });
  git(mine, "pull", "-q", "--no-rebase", "--no-edit");
  expect(await foreign()).toBe(pulled);
});

test("another's commit stays foreign when it is rebased here", async () => {
  const { root, top, repo } = await project({ [CONFIG]: LINES });
  const theirs = join(root, "clone");
  git(root, "clone", "-q", top, theirs);
  commit(theirs, { [CONFIG]: "theirs" }, "Theirs");
  commit(top, { unrelated: "" });
  git(top, "fetch", "-q", theirs, "main:review");
  git(top, "rebase", "-q", "main", "review");
  expect(await changedByOthers(repo, ["bot"])).toBe(git(top, "rev-parse", "HEAD"));
});
