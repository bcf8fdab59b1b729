import { expect, test } from "vitest";
import { commitInPlace } from "../../../src/system/git/commit-in-place.ts";
import { git, hook, project, write } from "./fixture.ts";

test("a file that a hook adds to the commit is not reverted by the user's next one", async () => {
  const { top, repo } = await project({ "version.txt": "1" });
  write(top, { "a.txt": "work" });
  const tree = git(top, "rev-parse", `${git(top, "stash", "create")}^{tree}`);
  hook(top, "echo 2 > version.txt; git add version.txt");
  await commitInPlace(repo, git(top, "rev-parse", "HEAD"), tree, "Work");
  expect([git(top, "show", "HEAD:version.txt"), git(top, "status", "-s")]).toEqual(["2", ""]);
});
